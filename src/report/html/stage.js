// What the solution's page and the game share. Every shape comes ready-drawn: this only places them, and CSS moves them.

/** @typedef {[look: string, x: number, y: number, stretchX: number, stretchY: number]} Sprite */
/** @typedef {Map<number, Sprite>} Cast What each actor looks like, and where it stands. */

/** Milliseconds that a step takes at normal speed. */
export const GLIDE = 340;

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no #${id}`);
}

/** Tells the styles how much height the heading and the controls take, so that the picture can have the rest. */
function leaveRoom() {
  const stage = element("stage", HTMLElement);
  const bottom = (stage.parentElement ?? stage).getBoundingClientRect().bottom + scrollY;
  document.body.style.setProperty("--taken", `${bottom - stage.offsetHeight}px`);
}
addEventListener("resize", leaveRoom);

/** The actors on the page. One that is in two casts in a row glides from one place to the next. */
export class Stage {
  /** @type {Map<number, { node: SVGGElement, look: string }>} */
  shown = new Map();

  constructor() {
    this.actors = element("actors", SVGGElement);
    this.actors.replaceChildren();
    leaveRoom();
  }

  /**
   * @param {Cast} cast
   * @param {number} time How long the change takes; 0 for at once.
   */
  draw(cast, time) {
    this.actors.style.setProperty("--time", `${time}ms`);
    for (const [actor, { node }] of this.shown) {
      if (cast.has(actor)) continue;
      this.shown.delete(actor);
      node.classList.add("leaving");
      if (time > 0) setTimeout(() => node.remove(), time);
      else node.remove();
    }
    for (const [actor, [look, x, y, stretchX, stretchY]] of cast) {
      const was = this.shown.get(actor);
      const node = was?.node ?? this.actors.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "g"));
      if (was?.look !== look) node.innerHTML = look;
      node.style.transform = `translate(${x}px, ${y}px) scale(${stretchX}, ${stretchY})`;
      this.shown.set(actor, { node, look });
    }
  }
}

/**
 * How many times faster each step of a move is played, so that a long one does not drag.
 * @param {number} steps
 */
export function haste(steps) {
  return Math.max(1, Math.sqrt(steps / 3));
}

/** The whole number that the address ends in, or 0. */
export function recalled() {
  return Number(/^#(\d+)$/.exec(location.hash)?.[1] ?? 0);
}

/**
 * Ends the address in a number, which a reload or a link then keeps.
 * @param {number} number
 */
export function remember(number) {
  try {
    history.replaceState(null, "", `#${number}`);
  } catch {
    // Some browsers refuse this in a frame, or when it is done often. The page works without it.
  }
}

/**
 * Lets keys act from anywhere on the page. A control that was clicked gives up the focus, or it would take the next
 * space or arrow for itself; one that was reached with Tab keeps its own keys.
 * @param {(key: string) => (() => void) | undefined} actionOf
 */
export function bindKeys(actionOf) {
  let byPointer = false;
  document.addEventListener("pointerdown", () => {
    byPointer = true;
  });
  for (const type of ["click", "change"]) {
    document.addEventListener(type, ({ target }) => {
      const control = target instanceof Element && target.closest(type === "click" ? "button, summary" : "select");
      if (byPointer && control instanceof HTMLElement) control.blur();
    });
  }
  document.addEventListener("keydown", (event) => {
    if (event.key === "Tab") byPointer = false;
    const control = event.target instanceof Element && event.target.matches(event.key === " " ? "button, summary, select" : "select");
    const action = actionOf(event.key);
    if (!action || (control && !byPointer) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
}
