// One level as it is being played: the moves made, the moves on offer, and what the player has picked.

import { element, GLIDE, haste, Stage } from "../stage.js";
import { gestureOf, offers, tokenOf } from "./gestures.js";
import { Hints } from "./hints.js";
import { Rules } from "./rules.js";
import { Scene } from "./scene.js";

/** @typedef {import("./gestures.js").Gesture} Gesture */
/** @typedef {import("./gestures.js").Target} Target */
/**
 * @typedef {object} Level
 * @property {import("./rules.js").Table} rules
 * @property {import("./scene.js").Drawings} scene
 * @property {{ moves: number, cost: string, score: string | null, proved: boolean } | null} record
 * @property {number[]} hints
 */
/**
 * @typedef {object} Turn Where play stands after a step.
 * @property {import("./rules.js").Position} position
 * @property {import("./scene.js").Actors} actors
 * @property {number} moves
 * @property {bigint} cost
 * @property {number} [chained] Under the `piece` metric: the cell from which a step goes on with the same move.
 * @property {number} [landed] The cell that the leading piece came to.
 */

/** Milliseconds that a step takes. A player is less patient than a viewer. */
const PACE = GLIDE / 2;
/** The most instances of one step's calls that are shown. */
const MOST_FRAMES = 200;

export class Game {
  /** @type {Gesture[]} The steps that can be made. */
  legal = [];
  /** @type {Gesture[]} Those that the player has narrowed them to. */
  meant = [];
  /** @type {Target[]} */
  picked = [];
  /** @type {Hints | undefined} */
  hints;
  timer = 0;

  /** @param {Level} level */
  constructor(level) {
    this.level = level;
    this.rules = new Rules(level.rules);
    this.scene = new Scene(level.scene, this.rules);
    this.stage = new Stage();
    /** @type {Turn[]} */
    this.turns = [{ position: level.rules.start, actors: this.scene.firstActors, moves: 0, cost: 0n }];
    this.arrive([this.now], 0);
  }

  get now() {
    return this.turns[this.turns.length - 1];
  }

  /** @param {number} steps How many of those made are kept. */
  goBackTo(steps) {
    this.turns.length = Math.max(0, steps) + 1;
    this.arrive([this.now], PACE);
  }

  /** @param {Gesture} gesture */
  play({ step, hops }) {
    const { now, rules, scene } = this;
    let { actors } = now;
    const frames = rules.frames(step, MOST_FRAMES).flatMap((frame, place) => {
      actors = scene.carried(actors, scene.hops(frame, place === 0 ? rules.table.instances[step.transition.instance][1] : []));
      return rules.key(frame.after) === rules.key(frame.before) ? [] : [{ position: frame.after, actors }];
    });
    const [from, chained] = step.transition.stepped ?? [];
    const isNew = from === undefined || from !== now.chained;
    const cheapest = offers(this.legal).find((offer) => offer.step.end === step.end)?.step ?? step;
    const cost = now.cost + (rules.table.chains ? BigInt(isNew) : cheapest.cost);
    this.turns.push({ position: step.after, actors, moves: now.moves + Number(isNew), cost, chained, landed: hops[0]?.landing });
    this.arrive([...frames.slice(0, -1), this.now], PACE / haste(frames.length));
  }

  /**
   * Shows some frames in turn, the last of which is the position now. Play does not wait for them.
   * @param {Pick<Turn, "position" | "actors">[]} frames
   * @param {number} time For each.
   */
  arrive(frames, time) {
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    /** @param {number} place */
    const show = (place) => {
      this.stage.draw(this.scene.cast(frames[place].position, frames[place].actors), isStill ? 0 : time);
      if (place + 1 < frames.length) this.timer = window.setTimeout(show, time, place + 1);
    };
    clearTimeout(this.timer);
    show(isStill ? frames.length - 1 : 0);

    const { position, moves, cost } = this.now;
    const [isWon, score] = [this.rules.isGoal(position), this.rules.score(position)];
    const isOver = isWon && this.level.rules.score === null && moves > 0;
    this.legal = isOver ? [] : this.rules.steps(position).map((step) => gestureOf(this.scene, step));
    element("count", HTMLElement).textContent = merit(moves, cost, score);
    element("undo", HTMLElement).ariaDisabled = element("restart", HTMLElement).ariaDisabled = String(moves === 0);
    document.body.classList.toggle("won", isWon);
    this.narrow(this.legal, []);
    tell(isWon ? this.praise(score) : this.legal.length === 0 ? "No move is left. Undo, or restart." : "");
    const option = element("level", HTMLSelectElement).selectedOptions[0];
    if (isWon && moves > 0) option.label = `✓ ${option.text}`;
  }

  /** @param {bigint | undefined} score */
  praise(score) {
    const { record } = this.level;
    const { moves, cost } = this.now;
    if (moves === 0) return "The start is already a goal.";
    const isRecord = record?.moves === moves && record.cost === String(cost) && record.score === (score?.toString() ?? null);
    if (isRecord && record.proved) return "Solved, and it cannot be done better!";
    return this.legal.length > 0 ? "Solved. You may play on." : "Solved!";
  }

  /**
   * Lists the steps that the player may mean, and marks what they have picked and where they can go on.
   * @param {Gesture[]} meant
   * @param {Target[]} picked
   * @param {Gesture} [hinted]
   */
  narrow(meant, picked, hinted) {
    [this.meant, this.picked] = [meant, picked];
    const list = element("moves", HTMLElement);
    const hadFocus = list.contains(document.activeElement);
    list.replaceChildren();
    for (const gesture of offers(meant)) {
      const button = list.appendChild(document.createElement("button"));
      button.textContent = this.rules.words(gesture.step);
      button.classList.toggle("hinted", gesture.step.end === hinted?.step.end);
      button.addEventListener("click", () => this.play(gesture));
    }
    if (hadFocus && document.activeElement === document.body) list.querySelector("button")?.focus({ preventScroll: true });

    const marked = hinted ? [...hinted.grips] : picked;
    const open = (hinted ? [hinted] : picked.length > 0 ? meant : []).flatMap(({ targets }) => [...targets]);
    const boxes = [...new Set([...marked, ...open])].filter((target) => target >= 0).map((zone) => {
      const [x, y, width, height, radius] = this.scene.drawings.zones[zone];
      const kind = marked.includes(zone) ? "picked" : "open";
      return `<rect class="${kind}" x="${x - width / 2}" y="${y - height / 2}" width="${width}" height="${height}" rx="${radius}"/>`;
    });
    element("over", SVGGElement).innerHTML = boxes.join("");
    for (const [cell, node] of this.tokens()) node.classList.toggle("held", marked.includes(tokenOf(cell)));
  }

  /** @returns {[cell: number, node: SVGGElement][]} */
  tokens() {
    return this.scene.drawings.holders.flatMap(({ cell, zones }, holder) => {
      const node = this.stage.shown.get(this.now.actors[2 * holder])?.node;
      return node && zones.length > 1 ? [[cell, node]] : [];
    });
  }

  hint() {
    if (this.legal.length === 0) return;
    this.hints ??= new Hints(this.rules, this.level.hints);
    const hint = this.hints.from(this.now.position);
    tell(typeof hint === "string" ? hint : `Hint: ${this.rules.words(hint)}`);
    this.narrow(this.legal, [], this.legal.find(({ step }) => typeof hint !== "string" && step.end === hint.end));
  }
}

/**
 * `6 moves`, `22 moves at a cost of 5`, or `6 moves, with a score of 3`.
 * @param {number} moves
 * @param {bigint} cost
 * @param {bigint | undefined} score
 */
function merit(moves, cost, score) {
  const length = `${moves.toLocaleString("en")} ${moves === 1 ? "move" : "moves"}`;
  const price = cost === BigInt(moves) ? "" : ` at a cost of ${cost.toLocaleString("en")}`;
  return `${length}${price}${score === undefined ? "" : `, with a score of ${score}`}`;
}

/** @param {string} news */
function tell(news) {
  element("news", HTMLElement).textContent = news;
}
