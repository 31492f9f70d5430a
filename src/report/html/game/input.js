// What a click, a drag, an arrow or a digit does to a game.

import { dragged, EXACTLY, heading, only, ROUGHLY, simplest, tokenOf, touching } from "./gestures.js";
import { isBlock } from "./terms.js";

/** @typedef {import("./game.js").Game} Game */
/** @typedef {import("./gestures.js").Gesture} Gesture */
/** @typedef {import("./gestures.js").Target} Target */
/** @typedef {import("./rules.js").Pair} Pair */

/** A pointer this far outside a zone, in the picture's units, still meets it. */
const NEAR = 10;

/**
 * What lies under a pointer: a token if there is one, and the nearest zone if that is close.
 * @param {Game} game
 * @param {Pair} point On the screen.
 * @returns {Target[]}
 */
function targetsAt(game, point) {
  const { x, y } = new DOMPoint(...point).matrixTransform(game.stage.actors.getScreenCTM()?.inverse());
  const gaps = game.scene.drawings.zones.map(([left, top, width, height]) =>
    Math.max(Math.abs(x - left) - width / 2, Math.abs(y - top) - height / 2),
  );
  const nearest = gaps.indexOf(gaps.reduce((a, b) => Math.min(a, b)));
  const under = document.elementsFromPoint(...point);
  // In a pile only the top token moves, so a player points at the pile.
  const held = game.tokens().filter(([cell, node]) => !game.scene.holder(cell).pile && under.some((it) => node.contains(it)));
  return [...held.map(([cell]) => tokenOf(cell)), ...(gaps[nearest] < NEAR ? [nearest] : [])];
}

/**
 * Plays the step if there is only one, and otherwise waits to be told which.
 * @param {Game} game
 * @param {Gesture[]} meant
 * @param {Target[]} picked
 */
function settle(game, meant, picked) {
  const gesture = only(meant);
  if (gesture) game.play(gesture);
  else if (meant.length > 0) game.narrow(meant, picked);
  else game.narrow(game.legal, []);
}

/**
 * A click picks what it meets, and plays a step as soon as the picks leave only one.
 * @param {Game} game
 * @param {Pair} point On the screen.
 */
export function click(game, point) {
  const place = targetsAt(game, point);
  for (const target of game.picked.length > 0 ? place : []) {
    const left = game.meant.filter(({ targets }) => targets.has(target));
    if (left.length === 0) continue;
    // A click that rules nothing out says that nothing more is to be picked.
    const gesture = only(left.length === game.meant.length ? simplest(left) : left);
    if (gesture) game.play(gesture);
    else if (game.picked.includes(target)) game.narrow(game.legal, []);
    else game.narrow(left, [...game.picked, target]);
    return;
  }
  settle(game, touching(game.legal, place[0]), place.slice(0, 1));
}

/**
 * A drag takes a piece to a place, or else sends it off in a direction, or else is a swipe.
 * @param {Game} game
 * @param {Pair} start On the screen.
 * @param {Pair} end
 */
export function drag(game, start, end) {
  const [from, to] = [targetsAt(game, start), targetsAt(game, end)];
  /** @type {Pair} */
  const way = [end[0] - start[0], end[1] - start[1]];
  const { rules, scene, now } = game;
  const sent = heading(game.legal, way, ROUGHLY, from[0] ?? Number.NaN);
  const slide = only(sent);
  if (slide && isBlock(rules.value(now.position, slide.hops[0].cell))) {
    game.play(slide);
    const pitch = scene.drawings.pitch * (game.stage.actors.getScreenCTM()?.a ?? 1);
    for (let left = Math.round(Math.hypot(...way) / pitch) - 1; left > 0; left--) {
      const next = only(heading(game.legal.filter(({ hops }) => hops[0]?.cell === game.now.landed), way, ROUGHLY));
      if (next) game.play(next);
    }
    return;
  }
  // A drag of a piece that cannot go there must not move another like it.
  const cell = scene.drawings.spots.findIndex((_, cell) => scene.zone(now.position, cell) === from[0]);
  /** @param {Gesture} gesture */
  const isTwin = ({ hops: [hop], step }) =>
    hop && cell >= 0 && !step.transition.calls && rules.value(now.position, hop.cell) === rules.value(now.position, cell);
  const swiped = only(heading(game.legal, way, ROUGHLY).filter((gesture) => !isTwin(gesture)));
  const readings = [dragged(game.legal, from, to), sent, swiped ? [swiped] : []];
  settle(game, readings.find((meant) => meant.length > 0) ?? [], from.slice(0, 1));
}

/**
 * An arrow moves the piece that is picked, or the only one that can go that way, or else the one that moved last.
 * @param {Game} game
 * @param {Pair} way
 */
export function steer(game, way) {
  const own = heading(game.meant, way, EXACTLY, game.picked[0]);
  const meant = own.length > 0 ? own : heading(game.meant, way, EXACTLY);
  const again = only(meant.filter(({ hops }) => hops.length > 0 && hops[0].cell === game.now.landed));
  if (again) game.play(again);
  else if (meant.length > 0) settle(game, meant, game.picked);
}

/**
 * With a cell picked, a digit chooses the move whose words end in it.
 * @param {Game} game
 * @param {string} digit
 */
export function type(game, digit) {
  const gesture = only(game.meant.filter(({ step }) => game.rules.words(step).endsWith(` ${digit}`)));
  if (gesture && game.picked.length > 0) game.play(gesture);
}
