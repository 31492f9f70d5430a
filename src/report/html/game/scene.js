// Picks the sprites for a position from those that the page carries, and follows the pieces from one to the next.

import { COVERED } from "./terms.js";

/** @typedef {import("./rules.js").Position} Position */
/** @typedef {import("./rules.js").Pair} Pair */
/** @typedef {[level: number, look: number, x: number, y: number, stretchX: number, stretchY: number][]} Sprites */
/** @typedef {[x: number, y: number, width: number, height: number, radius: number]} Zone A box, by its centre. */
/** @typedef {{ cell: number, origin: Pair, spriteTable: number, zones: number[], pile?: [number, number[]] }} Holder */
/**
 * @typedef {object} Drawings
 * @property {string[]} looks
 * @property {[listed: Record<number, Sprites>, others: Sprites | null][]} spriteTables
 * @property {Zone[]} zones
 * @property {Holder[]} holders
 * @property {Pair[]} spots
 * @property {[string, Pair[]][]} blocks
 * @property {number} pitch
 * @property {Pair | null} period
 */
/** @typedef {number[]} Actors For each holder, the actor that is its face and then the one that is its level. */

export class Scene {
  /**
   * @param {Drawings} drawings
   * @param {import("./rules.js").Rules} rules
   */
  constructor(drawings, rules) {
    this.drawings = drawings;
    this.rules = rules;
    /** Each cell's first holder. */
    this.holderOf = new Map(drawings.holders.map(({ cell }, holder) => /** @type {Pair} */ ([cell, holder])).reverse());
    this.cellAt = new Map(drawings.spots.map((spot, cell) => [String(spot), cell]));
    /** @type {Map<import("./terms.js").Value, Pair[]>} */
    this.shapes = new Map(drawings.blocks);
    /** @type {Actors} */
    this.firstActors = Array.from({ length: 2 * drawings.holders.length }, (_, actor) => actor);
    this.actorCount = this.firstActors.length;
  }

  /** @param {number} cell */
  holder(cell) {
    return this.drawings.holders[this.holderOf.get(cell) ?? 0];
  }

  /**
   * @param {Position} position
   * @param {number} cell
   */
  zone(position, cell) {
    const { zones } = this.holder(cell);
    return zones[position[cell]] ?? zones[0];
  }

  /**
   * The cells of whatever stands on a board cell, which for a block must be its first.
   * @param {Position} position
   * @param {number} cell
   */
  footprint(position, cell) {
    const [row, col] = this.drawings.spots[cell];
    const shape = this.shapes.get(this.rules.value(position, cell)) ?? [[0, 0]];
    return shape.map(([down, across]) => this.cellAt.get(String([row + down, col + across])) ?? cell);
  }

  /**
   * @param {Position} position
   * @param {Actors} actors
   */
  cast(position, actors) {
    /** @type {import("../stage.js").Cast} */
    const cast = new Map();
    for (const [place, { cell, origin, spriteTable, pile: [drop, below] = [0, []] }] of this.drawings.holders.entries()) {
      const code = position[cell];
      const [listed, others] = this.drawings.spriteTables[spriteTable];
      const gone = below.filter((other) => this.rules.value(position, other) !== this.rules.value(position, cell));
      for (const [level, look, x, y, ...full] of listed[code] ?? others ?? []) {
        let markup = this.drawings.looks[look];
        let stretch = full;
        if (!(code in listed)) {
          // These are the sprites of the last number: write this one in, and set a level between the first and that.
          const share = code / (this.rules.domains[cell].count - 1);
          const [, , , , ...none] = listed[0].find((sprite) => sprite[0] === level) ?? [0, 0, 0, 0, ...full];
          stretch = [none[0] + (full[0] - none[0]) * share, none[1] + (full[1] - none[1]) * share];
          markup = markup.replace("{}", String(this.rules.value(position, cell)));
        }
        cast.set(actors[2 * place + level], [markup, origin[0] + x, origin[1] + y + drop * gone.length, ...stretch]);
      }
    }
    return cast;
  }

  /**
   * Where pieces went on the board. A copy is a journey for certain, and a value that is written in one cell and gone
   * from another is taken for one.
   * @param {import("./rules.js").Frame} frame
   * @param {number[]} [named] The cells that the move names, in order.
   * @returns {Pair[]}
   */
  hops({ transition: { sets = [], maps = [], copies = [], writes = [] }, before, after }, named = []) {
    /** @type {(position: Position, cell: number) => import("./terms.js").Value} */
    const at = (position, cell) => this.rules.value(position, cell);
    /** @type {(position: Position, cell: number) => boolean} */
    const holdsPiece = (position, cell) =>
      cell < this.drawings.spots.length && !["empty:empty", 0n, COVERED].some((none) => none === at(position, cell));
    const computed = [...sets, ...maps, ...writes].map(([cell]) => cell);
    const left = new Set([...computed, ...copies.map(([cell]) => cell)].filter((cell) => holdsPiece(before, cell)));
    /** @type {Pair[]} */
    const hops = [];
    for (const [to, from] of copies) {
      if (holdsPiece(after, to) && left.delete(from)) hops.push([from, to]);
    }
    for (const to of computed.filter((cell) => holdsPiece(after, cell) && after[cell] !== before[cell])) {
      const gone = [...left].filter((cell) => at(before, cell) === at(after, to) && after[cell] !== before[cell]);
      // The farthest, since a peg that jumps and the peg that it takes both leave their holes.
      /** @type {(cell: number) => number} */
      const distance = (cell) => Math.abs(named.includes(to) ? named.indexOf(cell) - named.indexOf(to) : cell - to);
      const [from] = gone.sort((a, b) => distance(b) - distance(a));
      if (left.delete(from)) hops.push([from, to]);
    }
    return hops;
  }

  /**
   * The actors after some hops. Each piece takes its own along, and leaves a new one behind.
   * @param {Actors} actors
   * @param {Pair[]} hops
   */
  carried(actors, hops) {
    /** @param {number} cell */
    const face = (cell) => 2 * (this.holderOf.get(cell) ?? 0);
    const after = [...actors];
    for (const [from] of hops) after[face(from)] = this.actorCount++;
    for (const [from, to] of hops) after[face(to)] = actors[face(from)];
    return after;
  }
}
