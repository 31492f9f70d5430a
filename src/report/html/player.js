// Steps through a solution. Every shape comes ready-drawn in the reel: this only places them, and CSS moves them.

/** @typedef {[actor: number, look: number, x: number, y: number, stretchX: number, stretchY: number]} Placed */
/** @typedef {[under: number, over: number, placed: Placed[], removed: number[]]} Frame */
/** @typedef {{ looks: string[], moves: Frame[][] }} Reel The start, and then each move as its steps. */

/** Milliseconds that a step takes, and that autoplay rests after a move, at normal speed. */
const GLIDE = 340;
const REST = 480;

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no #${id}`);
}

/** @type {Reel} */
const reel = JSON.parse(element("reel", HTMLScriptElement).text);
const last = reel.moves.length - 1;
const stage = element("stage", HTMLElement);
const actors = element("actors", SVGGElement);
const slider = element("slider", HTMLInputElement);
const speed = element("speed", HTMLSelectElement);
const play = element("play", HTMLButtonElement);
const list = element("moves", HTMLElement);
const entries = [...list.querySelectorAll("li")];

/** @type {Map<number, { node: SVGGElement, look: number }>} What is on the stage, by actor. */
const shown = new Map();
let current = 0;
let playing = false;
let timer = 0;

/**
 * Where every actor stands after a step of a move. Replaying from the start takes a few milliseconds at most.
 * @param {number} move
 * @param {number} step
 * @returns {Map<number, Placed>}
 */
function castAt(move, step) {
  /** @type {Map<number, Placed>} */
  const cast = new Map();
  for (let played = 0; played <= move; played++) {
    for (const [, , placed, removed] of played < move ? reel.moves[played] : reel.moves[move].slice(0, step + 1)) {
      for (const actor of removed) cast.delete(actor);
      for (const place of placed) cast.set(place[0], place);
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
  const cast = castAt(move, step);
  stage.style.setProperty("--time", `${time}ms`);
  for (const [actor, { node }] of shown) {
    if (cast.has(actor)) continue;
    shown.delete(actor);
    node.classList.add("leaving");
    if (time > 0) setTimeout(() => node.remove(), time);
    else node.remove();
  }
  for (const [actor, look, x, y, stretchX, stretchY] of cast.values()) {
    const was = shown.get(actor);
    const node = was?.node ?? actors.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "g"));
    if (was?.look !== look) node.innerHTML = reel.looks[look];
    node.style.transform = `translate(${x}px, ${y}px) scale(${stretchX}, ${stretchY})`;
    shown.set(actor, { node, look });
  }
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
  // Not `scrollIntoView`, which on a phone would scroll the board off the screen.
  list.scrollTop += entry.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 2.5;
}

/**
 * Goes to a move. The next one is played a step at a time, the one before glides back, and any other is a cut.
 * @param {number} target
 */
function go(target) {
  const move = Math.max(0, Math.min(last, target));
  const final = reel.moves[move].length - 1;
  const pace = Number(speed.value);
  // A move of many steps plays each of them faster.
  const haste = Math.max(1, Math.sqrt((final + 1) / 3));
  const time = Math.abs(move - current) === 1 ? GLIDE / pace / haste : 0;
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
document.addEventListener("keydown", (event) => {
  const taken = event.target === speed || (event.key === " " && event.target instanceof HTMLButtonElement);
  const action = keys[event.key];
  if (!action || taken || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});

actors.replaceChildren();
go(0);
