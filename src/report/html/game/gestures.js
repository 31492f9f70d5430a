// Works out which steps a click, a drag or an arrow could mean, from what each step does and the cells that it names.

/** @typedef {import("./rules.js").Pair} Pair */
/** @typedef {import("./rules.js").Step} Step */
/** @typedef {number} Target Something to point at: a zone, or below 0 a token, which moves from zone to zone. */
/**
 * @typedef {object} Gesture
 * @property {Step} step
 * @property {Set<Target>} grips Where a player would begin it.
 * @property {Set<Target>} targets Those, and wherever else it goes.
 * @property {{ grips: Target[], to: Target, way: Pair, cell: number, landing: number }[]} hops The leading piece's first.
 * @property {Pair | undefined} way As an x and a y.
 */

/** Where more pieces than this travel at once, as in a turn, none of them stands for the move. */
const MOST_TRAVELLERS = 2;
/** The cosine of the widest angle between a step's way and an arrow, and between it and a swipe. */
export const EXACTLY = 0.999;
export const ROUGHLY = 0.8;

/** @param {number} cell */
export const tokenOf = (cell) => -1 - cell;

/**
 * @param {import("./scene.js").Scene} scene
 * @param {Step} step
 * @returns {Gesture}
 */
export function gestureOf(scene, step) {
  const { before, after, transition } = step;
  const [, named, namedWay] = scene.rules.table.instances[transition.instance];
  const [body, firstRule] = scene.rules.frames(step, 2);
  /** @param {number} cell */
  const zone = (cell) => scene.zone(before, cell);
  /** @param {number} cell */
  const rank = (cell) => (named.includes(cell) ? named.indexOf(cell) : named.length);
  /** @type {(pair: Pair) => Gesture["hops"][number]} */
  const hop = ([cell, landing]) => {
    const grips = scene.footprint(before, cell).map(zone);
    return { grips, to: zone(landing), way: wayBetween(scene, zone(cell), zone(landing)), cell, landing };
  };
  const own = scene.hops(body, named).sort(([a], [b]) => rank(a) - rank(b));
  // A move that only calls a rule, as pouring a tube does, is pointed at where that rule begins.
  const hops = (own.length === 0 && named.length === 0 && firstRule ? scene.hops(firstRule) : own).map(hop);

  const changed = [...after.keys()].filter((cell) => after[cell] !== before[cell]);
  const tokens = changed.filter((cell) => scene.holder(cell).zones.length > 1);
  /** @param {number} cell */
  const target = (cell) => (scene.holder(cell).zones.length > 1 ? tokenOf(cell) : zone(cell));
  const isJourney = hops.length > 0 && hops.length <= MOST_TRAVELLERS;
  const cells = named.length > 0 ? named : changed;
  const grips = isJourney ? hops.flatMap((it) => it.grips) : (named.length > 0 ? [named[0]] : changed).map(target);
  const ends = isJourney ? hops.flatMap((it) => scene.footprint(body.after, it.landing).map(zone)) : cells.map(target);
  grips.push(...tokens.map(zone));
  ends.push(...tokens.map((cell) => scene.zone(after, cell)));

  const [first, second] = named.filter((cell) => cell < scene.drawings.spots.length);
  /** @type {Pair | undefined} */
  let way;
  if (namedWay) way = [namedWay[1], namedWay[0]];
  else if (own.length > 0) way = isJourney ? hops[0].way : undefined;
  else if (second !== undefined) way = wayBetween(scene, zone(first), zone(second));
  return { step, grips: new Set(grips), targets: new Set([...grips, ...ends]), hops, way };
}

/**
 * From one zone to another; on a board that wraps, the shorter way round.
 * @param {import("./scene.js").Scene} scene
 * @param {number} from
 * @param {number} to
 * @returns {Pair}
 */
function wayBetween({ drawings: { zones, period } }, from, to) {
  const [x, y] = [0, 1].map((axis) => {
    const change = zones[to][axis] - zones[from][axis];
    return period && 2 * Math.abs(change) > period[axis] ? change - Math.sign(change) * period[axis] : change;
  });
  return [x, y];
}

/**
 * Those that go most nearly in a direction, if any is near enough.
 * @param {Gesture[]} gestures
 * @param {Pair} way
 * @param {number} least `EXACTLY` or `ROUGHLY`.
 * @param {Target} [grip] Where the piece stands that must go that way, if it matters which.
 */
export function heading(gestures, [x, y], least, grip) {
  /** @param {Gesture} gesture */
  const fit = (gesture) => {
    const way = grip === undefined ? gesture.way : gesture.hops.find((hop) => hop.grips.includes(grip))?.way;
    return (way && (way[0] * x + way[1] * y) / Math.hypot(...way) / Math.hypot(x, y)) || 0;
  };
  const best = gestures.reduce((best, gesture) => Math.max(best, fit(gesture) - 0.001), least);
  return gestures.filter((gesture) => fit(gesture) >= best);
}

/**
 * Those that begin at a target, or else those that go there.
 * @param {Gesture[]} gestures
 * @param {Target} target
 */
export function touching(gestures, target) {
  const gripped = gestures.filter(({ grips }) => grips.has(target));
  return gripped.length > 0 ? gripped : gestures.filter(({ targets }) => targets.has(target));
}

/**
 * Those that a drag from one place to another could mean. A place is a token, if there is one, and then its zone.
 * @param {Gesture[]} gestures
 * @param {Target[]} from
 * @param {Target[]} to
 */
export function dragged(gestures, from, to) {
  const begun = gestures.filter(({ grips }) => grips.has(from[0]));
  const ended = begun.filter(({ grips, targets }) => to.some((it) => targets.has(it) && !grips.has(it)));
  const carried = gestures.filter(({ hops }) => hops.some((hop) => hop.grips[0] === from[0] && to.includes(hop.to)));
  return carried.length > 0 ? carried : simplest(ended);
}

/**
 * Those with the fewest targets.
 * @param {Gesture[]} gestures
 */
export function simplest(gestures) {
  const fewest = gestures.reduce((fewest, { targets }) => Math.min(fewest, targets.size), Infinity);
  return gestures.filter(({ targets }) => targets.size === fewest);
}

/**
 * The first, if there are some and they all end alike.
 * @param {Gesture[]} gestures
 * @returns {Gesture | undefined}
 */
export function only(gestures) {
  return gestures.every(({ step }) => step.end === gestures[0].step.end) ? gestures[0] : undefined;
}

/**
 * One for each way to end: the cheapest, and then the first.
 * @param {Gesture[]} gestures
 */
export function offers(gestures) {
  /** @type {Map<string, Gesture>} */
  const best = new Map();
  for (const gesture of gestures) {
    const known = best.get(gesture.step.end);
    if (!known || gesture.step.cost < known.step.cost) best.set(gesture.step.end, gesture);
  }
  return gestures.filter((gesture) => best.get(gesture.step.end) === gesture);
}
