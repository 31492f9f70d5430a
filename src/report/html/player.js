// Steps through a solution.

import { bindKeys, element, GLIDE, haste, recalled, remember, Stage } from "./stage.js";

/** @typedef {[actor: number, look: number, x: number, y: number, stretchX: number, stretchY: number]} Placed */
/** @typedef {[under: number, over: number, placed: Placed[], removed: number[]]} Frame */
/** @typedef {{ looks: string[], moves: Frame[][] }} Reel The start, and then each move as its steps. */

/** Milliseconds that autoplay rests after a move, at normal speed. */
const REST = 480;

/** @type {Reel} */
const reel = JSON.parse(element("reel", HTMLScriptElement).text);
const last = reel.moves.length - 1;
const stage = new Stage();
const slider = element("slider", HTMLInputElement);
const speed = element("speed", HTMLSelectElement);
const play = element("play", HTMLButtonElement);
const list = element("moves", HTMLElement);
const entries = [...list.querySelectorAll("li")];

let current = 0;
let playing = false;
let timer = 0;

/**
 * Where every actor stands after a step of a move. Replaying from the start takes a few milliseconds at most.
 * @param {number} move
 * @param {number} step
 */
function castAt(move, step) {
  /** @type {import("./stage.js").Cast} */
  const cast = new Map();
  for (let played = 0; played <= move; played++) {
    for (const [, , placed, removed] of played < move ? reel.moves[played] : reel.moves[move].slice(0, step + 1)) {
      for (const actor of removed) cast.delete(actor);
      for (const [actor, look, ...place] of placed) cast.set(actor, [reel.looks[look], ...place]);
    }
  }
  return cast;
}

/**
 * @param {number} move
 * @param {number} step
 * @param {number} time How long the change takes; 0 for at once.
 */
function draw(move, step, time) {
  stage.draw(castAt(move, step), time);
  const [under, over] = reel.moves[move][step];
  element("under", SVGGElement).innerHTML = reel.looks[under];
  element("over", SVGGElement).innerHTML = reel.looks[over];
}

/** @param {number} move */
function announce(move) {
  const entry = entries[move];
  entries[current].removeAttribute("aria-current");
  entry.setAttribute("aria-current", "step");
  current = move;
  const count = document.createElement("b");
  count.textContent = `${entry.value} / ${list.dataset.total}`;
  element("now", HTMLElement).replaceChildren(count, ` ${entry.textContent}`);
  slider.value = String(move);
  slider.ariaValueText = `${entry.value}: ${entry.textContent}`;
  // Not `disabled`, which would take the focus away from someone using the keyboard.
  for (const id of ["first", "back"]) element(id, HTMLButtonElement).ariaDisabled = String(move === 0);
  for (const id of ["next", "last"]) element(id, HTMLButtonElement).ariaDisabled = String(move === last);
  // Not `scrollIntoView`, which on a phone would scroll the board off the screen. The list stays still where it can,
  // so that the second click of a double click meets the same entry.
  const [row, view] = [entry.getBoundingClientRect(), list.getBoundingClientRect()];
  const isHidden = row.top < view.top || row.bottom > view.bottom;
  if (isHidden && !entry.matches(":hover")) list.scrollTop += row.top - view.top - list.clientHeight / 2.5;
}

/**
 * Goes to a move. The next one is played a step at a time, the one before glides back, and any other is a cut.
 * @param {number} target
 */
function go(target) {
  const move = Math.max(0, Math.min(last, target));
  const final = reel.moves[move].length - 1;
  const pace = Number(speed.value);
  const time = Math.abs(move - current) === 1 ? GLIDE / pace / haste(final + 1) : 0;
  /** @param {number} step */
  const show = (step) => {
    draw(move, step, time);
    if (step < final) timer = window.setTimeout(() => show(step + 1), time);
    else if (playing && move < last) timer = window.setTimeout(() => go(move + 1), time + REST / pace);
    else setPlaying(false);
  };
  const first = move === current + 1 ? 0 : final;
  clearTimeout(timer);
  announce(move);
  remember(entries[move].value);
  show(first);
}

/** @param {boolean} value */
function setPlaying(value) {
  playing = value;
  play.ariaPressed = String(value);
  // A screen reader could not keep up with autoplay.
  element("now", HTMLElement).ariaLive = value ? "off" : "polite";
}

/** @param {number} move */
function stopAt(move) {
  setPlaying(false);
  go(move);
}

function togglePlay() {
  setPlaying(!playing);
  if (!playing) go(current);
  else go(current === last ? 0 : current + 1);
}

/** @type {Record<string, () => void>} */
const actions = {
  first: () => stopAt(0),
  back: () => stopAt(current - 1),
  play: togglePlay,
  next: () => stopAt(current + 1),
  last: () => stopAt(last),
};
/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  " ": actions.play,
  ArrowRight: actions.next,
  End: actions.last,
  PageUp: () => stopAt(current - 10),
  PageDown: () => stopAt(current + 10),
};

for (const [id, action] of Object.entries(actions)) element(id, HTMLButtonElement).addEventListener("click", action);
slider.addEventListener("input", () => stopAt(slider.valueAsNumber));
list.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLLIElement) stopAt(entries.indexOf(target));
});
bindKeys((key) => keys[key]);

/** Cuts to the move that the address names. */
function recall() {
  const wanted = recalled();
  const move = Math.max(0, entries.findIndex((entry) => entry.value === wanted));
  announce(move);
  stopAt(move);
}
addEventListener("hashchange", recall);
recall();
