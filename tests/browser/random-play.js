// Plays the lines that `src/report/html/game/tests.rs` took on the interpreter: `node random-play.js FOLDER`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DESK, testsIn } from "./browsers.js";

/** @typedef {{ picture: string, offers: string[], count: string, won: boolean, choice: number | null }} Turn */

const folder = process.argv[2];
/** @type {{ name: string, turns: Turn[] }[]} */
const walks = JSON.parse(readFileSync(join(folder, "walks.json"), "utf8"));

/**
 * Runs in the page: plays a level, and gives the first thing there that is not as it should be.
 * @param {number} level
 * @param {Turn[]} turns
 */
function firstDifference(level, turns) {
  const chooser = /** @type {HTMLSelectElement} */ (document.getElementById("level"));
  chooser.selectedIndex = level;
  chooser.dispatchEvent(new Event("change"));
  const scratch = document.createElementNS("http://www.w3.org/2000/svg", "g");
  /** @param {Element | null} parent */
  const sprites = (parent) =>
    [...(parent?.children ?? [])].filter((sprite) => sprite.innerHTML).map((sprite) => {
      const transform = sprite.getAttribute("transform") ?? sprite.getAttribute("style") ?? "";
      const [x, y, stretchX = 1, stretchY = 1] = (transform.match(/-?[\d.]+(e-\d+)?/g) ?? []).map(Number);
      return { look: sprite.innerHTML, place: [x, y, 100 * stretchX, 100 * stretchY] };
    });
  for (const [turn, { picture, choice, ...due }] of turns.entries()) {
    scratch.innerHTML = picture;
    const [shown, drawn] = [sprites(document.getElementById("actors")), sprites(scratch)];
    const missing = drawn.filter(({ look, place }) =>
      !shown.some((it) => it.look === look && it.place.every((number, axis) => Math.abs(number - place[axis]) < 0.3)),
    );
    if (missing.length > 0 || shown.length !== drawn.length) return { turn, missing, shown };
    const buttons = [...document.querySelectorAll("button")].filter((button) => button.closest("#moves"));
    const count = document.getElementById("count")?.textContent;
    const seen = { count, offers: buttons.map((button) => button.textContent), won: document.body.matches(".won") };
    if (JSON.stringify(seen) !== JSON.stringify({ count: due.count, offers: due.offers, won: due.won })) return { turn, seen, due };
    if (choice !== null) buttons[choice].click();
  }
  return null;
}

const test = await testsIn("Chromium", folder);
test(`${walks.length} puzzles play as they do on the interpreter`, "all.html", DESK, async (page) => {
  await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
  const faults = [];
  for (const [level, { name, turns }] of walks.entries()) {
    const difference = await page.evaluate(firstDifference, level, turns);
    if (difference) faults.push(`${name}\n${JSON.stringify(difference).slice(0, 1500)}`);
  }
  assert.equal(faults.length, 0, faults.slice(0, 5).join("\n\n"));
  assert.ok(walks.flatMap(({ turns }) => turns).length > 8 * walks.length, "the lines are long enough to test something");
});
