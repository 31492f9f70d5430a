// Drives the pages that `tests/suite/pictures.rs` wrote into a folder: `node pages.js Chromium|Firefox FOLDER`.

import assert from "node:assert/strict";
import { DESK, testsIn } from "./browsers.js";
import { gameTests } from "./game.js";
import { playerTests } from "./player.js";

const [name, folder] = process.argv.slice(2);
assert.ok(name === "Chromium" || name === "Firefox");
const test = await testsIn(name, folder);
playerTests(test);
gameTests(test);

// Firefox cannot be told to prefer a scheme while it runs.
if (name === "Chromium") {
  test("the page follows dark mode", "klotski.html", DESK, async (page) => {
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(16, 21, 29)");
  });
}
