// Tests of the page that plays a solution.

import assert from "node:assert/strict";
import { assertAllInView, board, count, DESK, PHONE, PHONE_ON_ITS_SIDE, words } from "./browsers.js";

/** @param {import("./browsers.js").Page} page */
const move = (page) => page.$eval("input#slider", (slider) => slider.valueAsNumber);

/** @param {Awaited<ReturnType<typeof import("./browsers.js").testsIn>>} test */
export function playerTests(test) {
  test("stepping changes the board, and the last step is the goal", "eight.html", DESK, async (page) => {
    assert.equal(await board(page), "8 6 7 2 5 4 3 1");
    const seen = new Set();
    for (let step = 0; step <= 31; step++) {
      assert.equal(await move(page), step);
      seen.add(await page.$eval("#actors", (actors) => actors.innerHTML));
      await page.keyboard.press("ArrowRight");
    }
    assert.equal(seen.size, 32);
    assert.equal(await board(page), "1 2 3 4 5 6 7 8");
    await page.keyboard.press("Home");
    assert.equal(await board(page), "8 6 7 2 5 4 3 1");
  });

  test("a peg glides to its hole while the one that it takes fades", "teaser.html", DESK, async (page) => {
    await board(page);
    const moving = await page.evaluate(async () => {
      await new Promise(requestAnimationFrame);
      document.getElementById("next")?.click();
      return document.getAnimations().map((it) => (it instanceof CSSTransition ? it.transitionProperty : ""));
    });
    assert.deepEqual(moving.sort(), ["opacity", "transform"]);
    await page.click("#last");
    await board(page);
    assert.equal(await count(page, "#actors > g"), 1);
  });

  test("the buttons, the list and autoplay agree, and a reload keeps the step", "jugs.html", DESK, async (page) => {
    await page.click("#next");
    assert.equal(await board(page), "0/3 5/5");
    await page.click("#slider");
    assert.equal(await board(page), "0/3 2/5");
    await page.click("#back");
    assert.equal(await words(page, "#now"), "2 / 6 pour large into small");
    await page.reload();
    assert.equal(await board(page), "3/3 2/5");
    await page.evaluate(() => location.assign("#5"));
    await page.waitForSelector("li[value='5'][aria-current]");
    await page.click("li[value='4']");
    assert.equal(await board(page), "2/3 0/5");
    await page.select("#speed", "16");
    await page.click("#play");
    await page.waitForSelector("li[value='6'][aria-current]");
    await page.waitForSelector("#play[aria-pressed=false]");
    assert.equal(await board(page), "3/3 4/5");
  });

  test("a control that was clicked leaves the keys to the player", "eight.html", DESK, async (page) => {
    await page.click("li[value='9']", { count: 2 });
    assert.equal(await move(page), 9);
    await page.click("#back");
    await page.focus("#speed");
    await page.keyboard.press("ArrowRight");
    assert.deepEqual([await move(page), await page.$eval("select#speed", (speed) => speed.value)], [9, "1"]);
    await page.click("#back");
    await page.keyboard.press(" ");
    await page.waitForSelector("#play[aria-pressed=true]");
    assert.ok((await move(page)) >= 9);
  });

  test("a chain is one move, played to its end", "chains.html", DESK, async (page) => {
    await page.select("#speed", "16");
    await page.click("#play");
    await page.waitForSelector("li[value='9'][aria-current]");
    await page.waitForSelector("#play[aria-pressed=false]");
    await board(page);
    assert.equal(await count(page, "#actors > g"), 1);
  });

  for (const screen of [PHONE, PHONE_ON_ITS_SIDE]) test("it fits a phone", "klotski.html", screen, assertAllInView);

  test("the chart's writing can be read on a phone", "depths.html", PHONE, async (page) => {
    const heights = await page.$$eval("figure:first-child text", (all) => all.map((it) => it.getBoundingClientRect().height));
    assert.ok(Math.min(...heights.filter((height) => height > 0)) >= 8, String(heights));
  });

  test("a long solution keeps a small stage, and can be sought", "long.html", DESK, async (page) => {
    await page.mouse.move(0, 0);
    await page.keyboard.press("End");
    assert.ok((await move(page)) >= 10_000);
    assert.match(await board(page), /(^| )1\//);
    assert.equal(await count(page, "#actors > g"), 4);
    await page.waitForFunction(() => {
      const [entry, list] = ["[aria-current]", "#moves"].map((it) => document.querySelector(it)?.getBoundingClientRect());
      return entry && list && entry.top >= list.top && entry.bottom <= list.bottom;
    });
  });

  test("markup in a spec stays text on the page", "markup.html", DESK, async (page) => {
    await page.keyboard.press("End");
    assert.match(await words(page, "h1"), /^<\/title><b>"bold" & /);
    assert.match(await words(page, "#now"), /<\/script><!-- <i>/);
    assert.equal(await board(page), "<");
    assert.equal(await count(page, "h1 b, i, img"), 0);
  });

  test("markup in a spec stays text in the SVG", "markup.svg", DESK, async (page) => {
    assert.equal(await count(page, "parsererror, b, i, img"), 0);
    assert.match(await words(page, "svg"), /<\/title><b>"bold" & /);
  });
}
