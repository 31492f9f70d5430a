// Starts the browsers that are installed, with nothing to do on the network, and opens files in them.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

/** @typedef {import("puppeteer-core").Page} Page */
/** @typedef {{ width: number, height: number, hasTouch?: boolean }} Screen */

/** @type {Screen} */
export const DESK = { width: 1100, height: 800 };
/** @type {Screen} */
export const PHONE = { width: 340, height: 640, hasTouch: true };
/** @type {Screen} */
export const PHONE_ON_ITS_SIDE = { width: 640, height: 320, hasTouch: true };

/**
 * @param {string} variable It may name the program instead.
 * @param {string[]} names
 */
function installed(variable, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env[variable] ?? paths.find(existsSync) ?? assert.fail(`install ${names[0]}, or set ${variable}`);
}

const OPTIONS = {
  /** @returns {import("puppeteer-core").LaunchOptions} */
  Chromium: () => ({
    executablePath: installed("CHROMIUM", ["chromium"]),
    pipe: true,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  }),
  /** @returns {import("puppeteer-core").LaunchOptions} */
  Firefox: () => ({
    browser: "firefox",
    executablePath: installed("FIREFOX", ["firefox-esr", "firefox"]),
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "dom.w3c_touch_events.enabled": 1,
      "ui.prefersReducedMotion": 0,
    },
  }),
};

/** @param {keyof typeof OPTIONS} name */
export function launch(name) {
  return puppeteer.launch({ ...OPTIONS[name](), timeout: 120_000 });
}

/**
 * Starts a browser, and gives a way to declare tests of the files in a folder. Each also fails if its file throws,
 * opens a dialog or asks for anything else.
 * @param {keyof typeof OPTIONS} name
 * @param {string} folder
 * @returns {Promise<(title: string, file: string, screen: Screen, body: (page: Page) => Promise<void>) => void>}
 */
export async function testsIn(name, folder) {
  const browser = await launch(name);
  after(() => browser.close());
  const page = await browser.newPage();
  /** @type {string[]} */
  const faults = [];
  const own = pathToFileURL(folder).href;
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => [own, "data:", "about:"].some((it) => request.url().startsWith(it)) || faults.push(request.url()));
  return (title, file, screen, body) => {
    test(`${name}, ${screen.width} wide: ${title}`, async () => {
      await page.goto("about:blank");
      await page.bringToFront();
      await page.setViewport(screen);
      await page.goto(`${own}/${file}`);
      await body(page);
      assert.deepEqual(faults.splice(0), []);
    });
  };
}

/**
 * @param {Page} page
 * @param {string} selector
 */
export const words = (page, selector) => page.$eval(selector, (it) => it.textContent ?? "");

/**
 * @param {Page} page
 * @param {string} selector
 */
export const count = (page, selector) => page.$$eval(selector, (all) => all.length);

/**
 * The writing on the pieces as it stands on the screen, in reading order, once nothing is moving.
 * @param {Page} page
 */
export async function board(page) {
  await page.waitForFunction(() => document.getAnimations().length === 0 && !document.querySelector(".leaving"));
  return page.$$eval("#actors text", (texts) => {
    const placed = texts.map((text) => ({ words: text.textContent, box: text.getBoundingClientRect() }));
    placed.sort((a, b) => (Math.abs(a.box.y - b.box.y) > 8 ? a.box.y - b.box.y : a.box.x - b.box.x));
    return placed.map(({ words }) => words).join(" ");
  });
}

/**
 * Fails unless the board and the controls can be seen without scrolling.
 * @param {Page} page
 */
export async function assertAllInView(page) {
  const outside = await page.$$eval("#stage svg, .controls", (all) =>
    all.map((it) => it.getBoundingClientRect().toJSON()).filter((box) => box.right > innerWidth || box.bottom > innerHeight),
  );
  assert.deepEqual(outside, []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}
