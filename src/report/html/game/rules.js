// Runs a puzzle's table: which steps apply to a position, and where each leads.

import { COVERED, compiled, Domain, isBlock, nameOf } from "./terms.js";

/** @typedef {number[]} Position A code for each cell. */
/** @typedef {[number, number]} Pair */
/** @typedef {[tests: Pair[], conditions: number[]]} Guard */
/**
 * @typedef {object} Transition
 * @property {Guard} guard
 * @property {Pair[]} [sets]
 * @property {Pair[]} [maps]
 * @property {Pair[]} [copies]
 * @property {[cell: number, value: number, when: number][]} [writes]
 * @property {number[]} [calls]
 * @property {Pair} [stepped] Under the `piece` metric: where the piece that steps stands before and after.
 * @property {number} cost
 * @property {number} instance
 */
/**
 * @typedef {object} Table
 * @property {{ nodes: import("./terms.js").WrittenTerm[], domains: import("./terms.js").WrittenDomain[] }} terms
 * @property {number[][]} codes
 * @property {number[]} cells
 * @property {Position} start
 * @property {Transition[]} moves
 * @property {Transition[][]} calls
 * @property {Guard | null} goal
 * @property {number[]} forbids
 * @property {number | null} score
 * @property {boolean} chains
 * @property {[string, string][]} kinds
 * @property {[words: (string | number)[], cells: number[], way: Pair | null][]} instances
 */
/** @typedef {{ transition: Transition, before: Position, after: Position }} Frame One transition, carried out. */
/** @typedef {Frame & { cost: bigint, end: string }} Step A move with all its calls. Steps with one `end` are the same. */

/** Calls that carry out this many instances are given up. */
const LONGEST_CASCADE = 1_000_000;

/**
 * @param {number[]} a
 * @param {number[]} b
 */
const same = (a, b) => a.length === b.length && a.every((item, place) => item === b[place]);

export class Rules {
  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    const domains = table.terms.domains.map((written) => new Domain(written));
    this.domains = table.cells.map((domain) => domains[domain]);
    /** @type {import("./terms.js").Term[]} */
    this.terms = [];
    for (const node of table.terms.nodes) this.terms.push(compiled(node, this.terms, domains));
    /** @type {Map<import("./terms.js").Value, string>} */
    this.kinds = new Map(table.kinds);
  }

  /**
   * @param {Position} position
   * @param {number} cell
   */
  value(position, cell) {
    return this.domains[cell].at(position[cell]);
  }

  /**
   * @param {number} term
   * @param {Position} position
   * @returns {import("./terms.js").Value | undefined}
   */
  evaluate(term, position) {
    return this.terms[term]({
      cell: (cell) => {
        const value = this.value(position, cell);
        return isBlock(value) ? COVERED : value;
      },
      stuck: () => this.table.moves.every((move) => this.#step(move, position) === undefined),
    });
  }

  /**
   * Equal for two positions just if they differ at most by exchanging blocks that look alike.
   * @param {Position} position
   */
  key(position) {
    if (this.kinds.size === 0) return position.join();
    return position.map((code, cell) => this.kinds.get(this.value(position, cell)) ?? code).join();
  }

  /** @param {Position} position */
  isGoal(position) {
    return this.table.goal !== null && this.#passes(this.table.goal, position);
  }

  /** @param {Position} position */
  score(position) {
    const score = this.table.score === null ? undefined : this.evaluate(this.table.score, position);
    return typeof score === "bigint" ? score : undefined;
  }

  /**
   * Every step that applies, in instance order.
   * @param {Position} position
   * @returns {Step[]}
   */
  steps(position) {
    return this.table.moves.map((move) => this.#step(move, position)).filter((step) => typeof step === "object");
  }

  /** @param {Step} step */
  words({ transition, before }) {
    const [parts] = this.table.instances[transition.instance];
    return parts.map((part) => (typeof part === "string" ? part : nameOf(this.evaluate(part, before) ?? "?"))).join("");
  }

  /**
   * A step's body, and then each transition that its calls carry out.
   * @param {Step} step
   * @param {number} most
   */
  frames({ transition, before }, most) {
    /** @type {Frame[]} */
    const frames = [{ transition, before, after: this.#body(transition, before) ?? before }];
    for (const frame of this.#cascade(frames[0].after, transition.calls ?? [])) {
      if (frames.length >= most) break;
      frames.push(frame);
    }
    return frames;
  }

  /**
   * @param {Guard} guard
   * @param {Position} position
   */
  #passes([tests, conditions], position) {
    return (
      tests.every(([cell, codes]) => this.table.codes[codes].includes(position[cell])) &&
      conditions.every((condition) => this.evaluate(condition, position) === true)
    );
  }

  /**
   * The position after a transition's own changes, if it applies.
   * @param {Transition} transition
   * @param {Position} before
   */
  #body({ guard, sets = [], maps = [], copies = [], writes = [] }, before) {
    if (!this.#passes(guard, before)) return undefined;
    const after = [...before];
    for (const [cell, code] of sets) after[cell] = code;
    for (const [cell, map] of maps) after[cell] = this.table.codes[map][before[cell]];
    for (const [cell, source] of copies) after[cell] = before[source];
    for (const [cell, term, when] of writes) {
      const isDue = this.evaluate(when, before);
      if (isDue === false) continue;
      const [old, value] = [this.value(before, cell), this.evaluate(term, before)];
      const code = this.domains[cell].codeOf(value);
      if (isDue === undefined || code === undefined || value === COVERED || old === COVERED || isBlock(old)) return undefined;
      after[cell] = code;
    }
    return after;
  }

  /**
   * Makes some calls, one transition at a time. It does not end if they never settle.
   * @param {Position} start
   * @param {number[]} calls
   * @returns {Generator<Frame & { pending: number[] }>}
   */
  *#cascade(start, calls) {
    const pending = [...calls].reverse();
    let before = start;
    for (let call = pending.pop(); call !== undefined; call = pending.pop()) {
      for (const transition of this.table.calls[call]) {
        const after = this.#body(transition, before);
        if (!after || same(after, before)) continue;
        pending.push(...[...(transition.calls ?? [])].reverse());
        yield { transition, before, after, pending };
        before = after;
        break;
      }
    }
  }

  /**
   * @param {Transition} transition
   * @param {Position} before
   * @returns {Step | "endless" | undefined} `undefined` if it does not apply, and "endless" if that is not known.
   */
  #step(transition, before) {
    let after = this.#body(transition, before);
    if (!after) return undefined;
    // The state after the last power of two of steps. Meeting it again shows a loop, as in Brent's algorithm.
    let checkpoint = { after, pending: [-1] };
    let count = 0;
    for (const frame of this.#cascade(after, transition.calls ?? [])) {
      after = frame.after;
      count += 1;
      if (same(after, checkpoint.after) && same(frame.pending, checkpoint.pending)) return undefined;
      if (count === LONGEST_CASCADE) return "endless";
      if ((count & (count - 1)) === 0) checkpoint = { after, pending: [...frame.pending] };
    }
    const [end, cost, key] = [after, this.evaluate(transition.cost, before), this.key(after)];
    if (typeof cost !== "bigint" || key === this.key(before)) return undefined;
    if (this.table.forbids.some((forbid) => this.evaluate(forbid, end) === true)) return undefined;
    return { transition, before, after, cost, end: `${key} ${transition.stepped}` };
  }
}
