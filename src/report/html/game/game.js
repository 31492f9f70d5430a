// One level as it is being played: the moves made, the moves on offer, and what the player has picked.

import { element, GLIDE, haste, Stage } from "../stage.js";
import { dragged, EXACTLY, gestureOf, heading, only, ROUGHLY, simplest, tokenOf, touching } from "./gestures.js";
import { Hints } from "./hints.js";
import { Rules } from "./rules.js";
import { Scene } from "./scene.js";

/** @typedef {import("./gestures.js").Gesture} Gesture */
/** @typedef {import("./gestures.js").Target} Target */
/** @typedef {import("./rules.js").Pair} Pair */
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
    const cheapest = this.offers(this.legal).find((offer) => offer.step.end === step.end)?.step ?? step;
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
    const isRecord = record?.moves === moves && record.cost === String(cost) && record.score === (score?.toString() ?? null);
    if (isRecord && record.proved) return "Solved, and it cannot be done better!";
    return this.legal.length > 0 ? "Solved. You may play on." : "Solved!";
  }

  /**
   * One for each way to end: the cheapest, and then the first.
   * @param {Gesture[]} gestures
   */
  offers(gestures) {
    /** @type {Map<string, Gesture>} */
    const best = new Map();
    for (const gesture of gestures) {
      const known = best.get(gesture.step.end);
      if (!known || gesture.step.cost < known.step.cost) best.set(gesture.step.end, gesture);
    }
    return gestures.filter((gesture) => best.get(gesture.step.end) === gesture);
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
    for (const gesture of this.offers(meant)) {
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

  /**
   * What lies under a pointer: a token if there is one, and the nearest zone if that is close.
   * @param {Pair} point On the screen.
   * @returns {Target[]}
   */
  targetsAt(point) {
    const { x, y } = new DOMPoint(...point).matrixTransform(this.stage.actors.getScreenCTM()?.inverse());
    const gaps = this.scene.drawings.zones.map(([left, top, width, height]) =>
      Math.max(Math.abs(x - left) - width / 2, Math.abs(y - top) - height / 2),
    );
    const nearest = gaps.indexOf(gaps.reduce((a, b) => Math.min(a, b)));
    const under = document.elementsFromPoint(...point);
    // In a pile only the top token moves, so a player points at the pile.
    const held = this.tokens().filter(([cell, node]) => !this.scene.holder(cell).pile && under.some((it) => node.contains(it)));
    return [...held.map(([cell]) => tokenOf(cell)), ...(gaps[nearest] < 10 ? [nearest] : [])];
  }

  /**
   * Plays the step if there is only one, and otherwise waits to be told which.
   * @param {Gesture[]} meant
   * @param {Target[]} picked
   */
  settle(meant, picked) {
    const gesture = only(meant);
    if (gesture) this.play(gesture);
    else if (meant.length > 0) this.narrow(meant, picked);
    else this.narrow(this.legal, []);
  }

  /** @param {Target[]} place */
  click(place) {
    for (const target of this.picked.length > 0 ? place : []) {
      const left = this.meant.filter(({ targets }) => targets.has(target));
      if (left.length === 0) continue;
      // A click that rules nothing out says that nothing more is to be picked.
      const gesture = only(left.length === this.meant.length ? simplest(left) : left);
      if (gesture) this.play(gesture);
      else if (this.picked.includes(target)) this.narrow(this.legal, []);
      else this.narrow(left, [...this.picked, target]);
      return;
    }
    this.settle(touching(this.legal, place[0]), place.slice(0, 1));
  }

  /**
   * A drag takes a piece to a place, or else sends it off in a direction, or else is a swipe.
   * @param {Pair} start On the screen.
   * @param {Pair} end
   */
  drag(start, end) {
    const [from, to] = [this.targetsAt(start), this.targetsAt(end)];
    /** @type {Pair} */
    const way = [end[0] - start[0], end[1] - start[1]];
    const { rules, scene, now } = this;
    const sent = heading(this.legal, way, ROUGHLY, from[0] ?? Number.NaN);
    const slide = only(sent);
    if (slide && scene.holdsBlock(now.position, slide.hops[0].cell)) {
      this.play(slide);
      const pitch = scene.drawings.pitch * (this.stage.actors.getScreenCTM()?.a ?? 1);
      for (let left = Math.round(Math.hypot(...way) / pitch) - 1; left > 0; left--) {
        const next = only(heading(this.legal.filter(({ hops }) => hops[0]?.cell === this.now.landed), way, ROUGHLY));
        if (next) this.play(next);
      }
      return;
    }
    // A drag of a piece that cannot go there must not move another like it.
    const cell = scene.drawings.spots.findIndex((_, cell) => scene.zone(now.position, cell) === from[0]);
    /** @param {Gesture} gesture */
    const isTwin = ({ hops: [hop], step }) =>
      hop && cell >= 0 && !step.transition.calls && rules.value(now.position, hop.cell) === rules.value(now.position, cell);
    const swiped = only(heading(this.legal, way, ROUGHLY).filter((gesture) => !isTwin(gesture)));
    const readings = [dragged(this.legal, from, to), sent, swiped ? [swiped] : []];
    this.settle(readings.find((meant) => meant.length > 0) ?? [], from.slice(0, 1));
  }

  /**
   * An arrow moves the piece that is picked, or the only one that can go that way, or else the one that moved last.
   * @param {Pair} way
   */
  steer(way) {
    const own = heading(this.meant, way, EXACTLY, this.picked[0]);
    const meant = own.length > 0 ? own : heading(this.meant, way, EXACTLY);
    const again = only(meant.filter(({ hops }) => hops.length > 0 && hops[0].cell === this.now.landed));
    if (again) this.play(again);
    else if (meant.length > 0) this.settle(meant, this.picked);
  }

  /**
   * With a cell picked, a digit chooses the move whose words end in it.
   * @param {string} digit
   */
  type(digit) {
    const gesture = only(this.meant.filter(({ step }) => this.rules.words(step).endsWith(` ${digit}`)));
    if (gesture && this.picked.length > 0) this.play(gesture);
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
