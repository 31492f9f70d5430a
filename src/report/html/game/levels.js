// The page: it turns from level to level, and hands keys and pointers to the game.

import { bindKeys, element, recalled, remember } from "../stage.js";
import { Game } from "./game.js";
import { click, drag, steer, type } from "./input.js";

/** A pointer that travels fewer pixels than this has clicked. */
const SHORTEST_DRAG = 18;

const templates = [...document.querySelectorAll("template")];
const chooser = element("level", HTMLSelectElement);

/**
 * Puts a level's elements on the page, and begins it.
 * @param {number} wanted From 0.
 */
function begin(wanted) {
  const place = Math.max(0, Math.min(templates.length - 1, wanted));
  const parts = templates[place].content;
  for (const selector of ["header", "#stage", "#record", "#more"]) {
    document.querySelector(selector)?.replaceWith(parts.querySelector(selector)?.cloneNode(true) ?? "");
  }
  chooser.selectedIndex = place;
  element("onward", HTMLElement).ariaDisabled = String(place === templates.length - 1);
  if (templates.length > 1) remember(place + 1);
  return new Game(JSON.parse(parts.querySelector("script")?.text ?? ""));
}

let game = begin(recalled() - 1);

/** @param {number} place */
function turnTo(place) {
  if (place >= templates.length) return;
  clearTimeout(game.timer);
  game = begin(place);
}

/** @type {Record<string, () => void>} */
const actions = {
  undo: () => game.goBackTo(game.turns.length - 2),
  restart: () => game.goBackTo(0),
  hint: () => document.getElementById("hint") && game.hint(),
  onward: () => turnTo(chooser.selectedIndex + 1),
};
/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  arrowup: () => steer(game, [0, -1]),
  arrowdown: () => steer(game, [0, 1]),
  arrowleft: () => steer(game, [-1, 0]),
  arrowright: () => steer(game, [1, 0]),
  escape: () => game.narrow(game.legal, []),
  backspace: actions.undo,
  u: actions.undo,
  r: actions.restart,
  h: actions.hint,
  n: actions.onward,
};

for (const [id, action] of Object.entries(actions)) document.getElementById(id)?.addEventListener("click", action);
chooser.addEventListener("change", () => turnTo(chooser.selectedIndex));
addEventListener("hashchange", () => turnTo(recalled() - 1));
bindKeys((key) => (/^\d$/.test(key) ? () => type(game, key) : keys[key.toLowerCase()]));

/** @type {import("./rules.js").Pair | undefined} Where on the screen the pointer went down on the picture. */
let pressed;
document.addEventListener("pointerdown", ({ target, button, isPrimary, clientX, clientY }) => {
  const isOnStage = target instanceof Element && target.closest("#stage svg") !== null;
  pressed = isOnStage && isPrimary && button === 0 ? [clientX, clientY] : undefined;
});
document.addEventListener("pointerup", ({ clientX, clientY }) => {
  if (!pressed) return;
  if (Math.hypot(clientX - pressed[0], clientY - pressed[1]) < SHORTEST_DRAG) click(game, pressed);
  else drag(game, pressed, [clientX, clientY]);
  pressed = undefined;
});
