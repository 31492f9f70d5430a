// Hints: the next step of the page's solution, or of a short search that leads back to it or to a goal.

/** @typedef {import("./rules.js").Step} Step */

/** Milliseconds that a search may hold the page up. */
const PATIENCE = 1500;

export class Hints {
  /**
   * @param {import("./rules.js").Rules} rules
   * @param {number[]} solution Its steps, as places among the instances.
   */
  constructor(rules, solution) {
    this.rules = rules;
    /** @type {Map<string, string | undefined>} Each position of the solution, and the next if there is one. */
    this.onward = new Map();
    let position = rules.table.start;
    for (const instance of solution) {
      const step = rules.steps(position).find(({ transition }) => transition.instance === instance);
      if (!step) throw new Error("the solution has a step that does not apply");
      this.onward.set(rules.key(position), rules.key(step.after));
      position = step.after;
    }
    if (solution.length > 0) this.onward.set(rules.key(position), undefined);
  }

  /**
   * @param {import("./rules.js").Position} position
   * @returns {Step | string} The step to make, or why there is none.
   */
  from(position) {
    const { rules, onward } = this;
    const [key, steps] = [rules.key(position), rules.steps(position)];
    const known = steps.find(({ after }) => rules.key(after) === onward.get(key));
    if (known) return known;
    if (onward.has(key) && rules.isGoal(position)) return "No better ending is known.";
    // With a score, not every goal will do.
    const isScored = rules.table.score !== null && onward.size > 0;
    const [seen, deadline] = [new Set([key]), performance.now() + PATIENCE];
    const open = steps.map((step) => ({ first: step, after: step.after }));
    for (const { first, after } of open) {
      const reached = rules.key(after);
      if (seen.has(reached)) continue;
      if (onward.get(reached) !== undefined || (rules.isGoal(after) && (!isScored || onward.has(reached)))) return first;
      if (performance.now() > deadline) return `No way on was found in time.${onward.size > 0 ? " Undo, and ask again." : ""}`;
      seen.add(reached);
      for (const step of rules.steps(after)) open.push({ first, after: step.after });
    }
    return isScored ? "The known solution can no longer be reached. Undo, or restart." : "This can no longer be won. Undo, or restart.";
  }
}
