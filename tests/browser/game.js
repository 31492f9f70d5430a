// Tests of the game page, played as people play it: with keys, and with a pointer at places on the screen.

import assert from "node:assert/strict";
import { assertAllInView, board, count, DESK, PHONE, PHONE_ON_ITS_SIDE, words } from "./browsers.js";

/** @typedef {import("./browsers.js").Page} Page */
/** @typedef {[number, number]} Point */

/** @type {Record<string, import("puppeteer-core").KeyInput>} */
const ARROWS = { u: "ArrowUp", d: "ArrowDown", l: "ArrowLeft", r: "ArrowRight" };
const BEST = "Solved, and it cannot be done better!";

/**
 * The middle of each element that a selector finds and that has these words.
 * @param {Page} page
 * @param {string} selector
 * @param {string} [text]
 */
function middles(page, selector, text = "") {
  return page.$$eval(selector, (all, text) => {
    const boxes = all.filter((it) => it.textContent === text).map((it) => it.getBoundingClientRect());
    return boxes.map((box) => /** @type {Point} */ ([box.x + box.width / 2, box.y + box.height / 2]));
  }, text);
}

/**
 * Touches on a phone, and otherwise uses the mouse. It is a click if the two points are one.
 * @param {Page} page
 * @param {Point} from
 * @param {Point} to
 */
async function drag(page, from, to = from) {
  if (page.viewport()?.hasTouch) {
    const touch = await page.touchscreen.touchStart(...from);
    if (to !== from) await touch.move(...to);
    await touch.end();
  } else {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to);
    await page.mouse.up();
  }
}

/**
 * @param {Page} page
 * @param {string} letters Of `lurd`.
 */
async function steer(page, letters) {
  for (const letter of letters) await page.keyboard.press(ARROWS[letter.toLowerCase()]);
}

/** @param {Page} page */
const standing = async (page) => [await words(page, "#count"), await words(page, "#news")];

/** @param {Awaited<ReturnType<typeof import("./browsers.js").testsIn>>} test */
export function gameTests(test) {
  for (const screen of [DESK, PHONE]) {
    test("the teaser is won by clicking", "teaser-game.html", screen, async (page) => {
      await assertAllInView(page);
      assert.deepEqual([await words(page, "#record"), await count(page, "#hint")], ["Best: 13 moves", 0]);
      const holes = await middles(page, "#stage .hole");
      const jumps = "3-0 5-3 0-5 6-1 9-2 11-4 12-5 1-8 2-9 14-5 5-12 13-11 10-12".split(" ");
      for (const [made, jump] of jumps.entries()) {
        const [from, to] = jump.split("-").map((hole) => holes[Number(hole)]);
        await drag(page, from);
        // A peg with one jump has made it already.
        if (Number.parseInt(await words(page, "#count"), 10) === made) await drag(page, to);
      }
      assert.deepEqual(await standing(page), ["13 moves", BEST]);
      await board(page);
      assert.equal(await count(page, "#actors > g"), 1);
    });

    test("Sokoban is won by keys, with an undo and a restart on the way", "sokoban-game.html", screen, async (page) => {
      await steer(page, "udl");
      await page.keyboard.press("u");
      assert.deepEqual(await standing(page), ["1 move", ""]);
      await page.click("#restart");
      await steer(page, "dlDldlluRRurrdLrdLLL");
      assert.deepEqual(await standing(page), ["20 moves", BEST]);
      await page.click("#onward");
      await steer(page, "dlDldlluRRurrdLrdLLL");
      assert.deepEqual(await standing(page), ["20 moves at a cost of 7", "Solved!"]);
      await page.reload();
      assert.equal(await words(page, "h1"), "Sokoban: fewest pushes");
    });

    test("a game with gravity is won by keys", "rockfall-game.html", screen, async (page) => {
      await steer(page, "rruuddllluurRrrddL");
      assert.deepEqual(await standing(page), ["18 moves", BEST]);
    });
  }

  for (const screen of [DESK, PHONE, PHONE_ON_ITS_SIDE]) {
    test("a cube is won from the list, which begins in sight", "cube-game.html", screen, async (page) => {
      await assertAllInView(page);
      const [first] = await middles(page, "#moves button", "U");
      assert.ok(first[1] < screen.height);
      await page.click(`#moves button::-p-text("F'")`);
      assert.deepEqual(await standing(page), ["1 move", BEST]);
    });
  }

  test("swipes steer, and the rules are shown a step at a time", "tilt-game.html", PHONE_ON_ITS_SIDE, async (page) => {
    await assertAllInView(page);
    await page.$eval("#actors", (actors) => {
      const watcher = new MutationObserver(() => {
        document.title += `|${actors.querySelector("g")?.style.transform}`;
      });
      watcher.observe(actors, { attributes: true, subtree: true });
    });
    await drag(page, [150, 150], [230, 160]);
    await page.waitForFunction(() => new Set(document.title.split("|").slice(1)).size === 2);
    assert.deepEqual(await standing(page), ["1 move", ""]);
  });

  test("a dragged block slides as far as the pointer, in one move", "klotski-game.html", DESK, async (page) => {
    const [[from], [other]] = [await middles(page, "#actors text", "I"), await middles(page, "#actors text", "J")];
    await drag(page, from, [from[0] + ((other[0] - from[0]) * 2) / 3, from[1]]);
    await board(page);
    const [[x]] = await middles(page, "#actors text", "I");
    assert.ok(Math.abs((x - from[0]) / (other[0] - from[0]) - 2 / 3) < 0.05);
    assert.equal(await words(page, "#count"), "1 move");
  });

  test("a click picks a tube, a jug or a traveller", "balls-game.html", DESK, async (page) => {
    const [top, , , bottom] = (await middles(page, "#actors text", "R")).sort((a, b) => a[1] - b[1]);
    const pitch = ((await middles(page, "#actors text", "B"))[0][0] - top[0]) / 2;
    await drag(page, [top[0], bottom[1]]);
    assert.equal(await count(page, "#moves button"), 2);
    await drag(page, [top[0] + 4 * pitch, top[1]]);
    assert.equal(await words(page, "#count"), "1 move");

    await page.goto(page.url().replace(/balls-game.*/, "jugs-game.html"));
    const [[small], [large]] = [await middles(page, "#stage text", "small"), await middles(page, "#stage text", "large")];
    await drag(page, large);
    await drag(page, large, small);
    assert.equal(await board(page), "3/3 2/5");

    await page.goto(page.url().replace(/jugs-game.*/, "river-game.html"));
    for (const name of ["wolf", "goat", "farmer"]) {
      await board(page);
      await drag(page, (await middles(page, "#actors text", name))[0]);
    }
    assert.equal(await words(page, "#count"), "2 moves");
  });

  test("hints lead to the win from off the best line, and tell when it is lost", "hints-game.html", DESK, async (page) => {
    await steer(page, "dlrlr");
    for (let asked = 0; asked < 40 && !(await words(page, "#news")).startsWith("Solved"); asked++) {
      await page.keyboard.press("h");
      await page.click(".hinted");
    }
    assert.equal(await words(page, "#news"), "Solved!");
    await page.keyboard.press("r");
    await steer(page, "ddlll");
    await page.click("#hint");
    assert.match(await words(page, "#news"), /can no longer be won/);
  });

  test("markup in a spec stays text in the game", "markup-game.html", DESK, async (page) => {
    assert.match(await words(page, "h1"), /^<\/title><b>"bold" & /);
    assert.match(await words(page, "option:last-child"), /^<\/option><\/template><i>/);
    assert.match(await words(page, "#moves button"), /^<\/script><!-- <i> "&amp;"/);
    await page.keyboard.press("h");
    assert.match(await words(page, "#news"), /^Hint: <\/script><!-- <i>/);
    await steer(page, "rr");
    assert.deepEqual([await board(page), await words(page, "#news")], ["<", BEST]);
    await page.keyboard.press("n");
    assert.match(await words(page, "#stage"), /<i>box/);
    assert.equal(await count(page, "h1 b, i, img"), 0);
  });
}
