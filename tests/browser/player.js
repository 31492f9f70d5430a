// Drives the pages that `tests/suite/pages.rs` wrote into a folder: `node player.js CHROMIUM FOLDER`.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const [executablePath, folder] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
after(() => browser.close());

/**
 * A test of one file, which also fails if the file throws, opens a dialog or asks for anything else.
 * @param {string} name
 * @param {string} file
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {(page: Page) => Promise<void>} body
 */
function pageTest(name, file, options, body) {
  test(name, async () => {
    const page = await browser.newPage(options);
    const url = pathToFileURL(join(folder, file)).href;
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url() === url || faults.push(request.url()));
    await page.goto(url);
    await body(page);
    await page.close();
    assert.deepEqual(faults, []);
  });
}

/**
 * The writing on the pieces as it stands on the screen, in reading order, once nothing is moving.
 * @param {Page} page
 */
async function board(page) {
  await page.waitForFunction(() => document.getAnimations().length === 0 && !document.querySelector(".leaving"));
  return page.locator("#actors text").evaluateAll((texts) => {
    const placed = texts.map((text) => ({ words: text.textContent, box: text.getBoundingClientRect() }));
    placed.sort((a, b) => (Math.abs(a.box.y - b.box.y) > 8 ? a.box.y - b.box.y : a.box.x - b.box.x));
    return placed.map(({ words }) => words).join(" ");
  });
}

/** @param {Page} page */
const move = async (page) => Number(await page.locator("#slider").inputValue());

pageTest("stepping changes the board, and the last step is the goal", "eight.html", {}, async (page) => {
  assert.equal(await board(page), "8 6 7 2 5 4 3 1");
  const seen = new Set();
  for (let step = 0; step <= 31; step++) {
    assert.equal(await move(page), step);
    seen.add(await page.locator("#actors").innerHTML());
    await page.keyboard.press("ArrowRight");
  }
  assert.equal(seen.size, 32);
  assert.equal(await board(page), "1 2 3 4 5 6 7 8");
  await page.keyboard.press("Home");
  assert.equal(await board(page), "8 6 7 2 5 4 3 1");
});

pageTest("a peg glides to its hole while the one that it takes fades", "teaser.html", {}, async (page) => {
  const moving = await page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    document.getElementById("next")?.click();
    return document.getAnimations().map((it) => (it instanceof CSSTransition ? it.transitionProperty : ""));
  });
  assert.deepEqual(moving.sort(), ["opacity", "transform"]);
  await page.click("#last");
  await board(page);
  assert.equal(await page.locator("#actors > g").count(), 1);
});

pageTest("the buttons, the slider, the list and autoplay agree", "jugs.html", {}, async (page) => {
  await page.click("#next");
  assert.equal(await board(page), "0/3 5/5");
  await page.locator("#slider").fill("4");
  assert.equal(await board(page), "2/3 0/5");
  await page.click("#back");
  assert.equal(await board(page), "0/3 2/5");
  await page.click("li[value='2']");
  assert.equal(await page.locator("#now").textContent(), "2 / 6 pour large into small");
  await page.selectOption("#speed", "16");
  await page.click("#play");
  await page.waitForSelector("li[value='6'][aria-current]");
  await page.waitForSelector("#play[aria-pressed=false]");
  assert.equal(await board(page), "3/3 4/5");
});

pageTest("a chain is one move, played to its end", "chains.html", {}, async (page) => {
  await page.selectOption("#speed", "16");
  await page.click("#play");
  await page.waitForSelector("li[value='9'][aria-current]");
  await page.waitForSelector("#play[aria-pressed=false]");
  await board(page);
  assert.equal(await page.locator("#actors > g").count(), 1);
});

const phone = { viewport: { width: 340, height: 640 }, colorScheme: /** @type {const} */ ("dark") };
pageTest("it fits a phone, and follows dark mode", "klotski.html", phone, async (page) => {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(16, 21, 29)");
  const next = await page.locator("#next").boundingBox();
  assert.ok(next && next.y + next.height <= 640, "the controls are on the first screen");
});

pageTest("a long solution keeps a small stage, and can be sought", "long.html", {}, async (page) => {
  await page.keyboard.press("End");
  assert.ok((await move(page)) >= 10_000);
  assert.match(await board(page), /(^| )1\//);
  assert.equal(await page.locator("#actors > g").count(), 4);
  await page.waitForFunction(() => {
    const [entry, list] = ["[aria-current]", "#moves"].map((it) => document.querySelector(it)?.getBoundingClientRect());
    return entry && list && entry.top >= list.top && entry.bottom <= list.bottom;
  });
});

pageTest("markup in a spec stays text on the page", "markup.html", {}, async (page) => {
  await page.keyboard.press("End");
  assert.match((await page.locator("h1").textContent()) ?? "", /^<\/title><b>"bold" & /);
  assert.match((await page.locator("#now").textContent()) ?? "", /<\/script><!-- <i>/);
  assert.equal(await board(page), "<");
  assert.equal(await page.locator("h1 b, i, img").count(), 0);
});

pageTest("markup in a spec stays text in the SVG", "markup.svg", {}, async (page) => {
  assert.equal(await page.locator("parsererror, b, i, img").count(), 0);
  assert.match((await page.locator("svg").textContent()) ?? "", /<\/title><b>"bold" & /);
});
