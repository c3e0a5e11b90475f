// The 13 × 13 grid of starting hands: pairs on the diagonal, suited hands above it.
import { RANKS } from "./cards.js";
import { el } from "./dom.js";

const SIDE = RANKS.length;
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -SIDE, ArrowDown: SIDE };

export const HANDS = [...RANKS].flatMap((first, row) =>
  [...RANKS].map((second, column) =>
    row === column ? first + second : row < column ? `${first}${second}s` : `${second}${first}o`,
  ),
);

export class RangeGrid {
  /** `point(hand)` follows the pointer or the focus, and `press(hand)` a click. `stroke(hands)` ends a click or a drag. */
  constructor(label, { point = () => {}, press = null, stroke = null } = {}) {
    this.cells = HANDS.map((hand, at) =>
      el("button", { type: "button", "data-hand": hand, tabindex: at ? -1 : 0 }, hand),
    );
    this.element = el("div.range-grid", { role: "group", "aria-label": label }, this.cells);
    for (const kind of ["pointerover", "focusin"]) {
      this.element.addEventListener(kind, ({ target }) => target.dataset.hand && point(target.dataset.hand));
    }
    this.element.addEventListener("keydown", (event) => this.#moveFocus(event));
    if (press) this.element.onclick = ({ target }) => target.dataset.hand && press(target.dataset.hand);
    this.element.classList.toggle("pressable", Boolean(press));
    if (stroke) this.#allowStrokes(stroke);
  }

  /** `look(hand)` gives a cell's `fill`, a CSS image, and the share of its `height` to cover. */
  draw(look) {
    for (const cell of this.cells) {
      const { fill = "none", height = 1, lit = height > 0, pressed = null } = look(cell.dataset.hand);
      cell.style.backgroundImage = fill;
      cell.style.backgroundSize = `100% ${100 * height}%`;
      cell.classList.toggle("lit", lit);
      cell.ariaPressed = pressed;
    }
    return this.element;
  }

  #moveFocus(event) {
    const next = this.cells[this.cells.indexOf(event.target) + ARROWS[event.key]];
    if (!next) return;
    event.preventDefault();
    event.stopPropagation();
    next.focus();
  }

  /** Where a pointer is, as a column and a row with fractions. */
  #placeOf({ clientX, clientY }) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return [(SIDE * (clientX - left)) / width, (SIDE * (clientY - top)) / height];
  }

  #allowStrokes(stroke) {
    const crossed = new Set();
    let last = null; // the pointer's place, during a stroke
    // A quick pointer is reported only every few cells, so fill in the line from its last place.
    const moveTo = (event) => {
      const place = this.#placeOf(event);
      for (const at of cellsAlong(last ?? place, place)) {
        crossed.add(HANDS[at]);
        this.cells[at].classList.add("crossed");
      }
      last = place;
    };
    const lift = (hands) => {
      crossed.clear();
      last = null;
      for (const cell of this.cells) cell.classList.remove("crossed");
      if (hands.length) stroke(hands);
    };
    this.element.classList.add("paintable");
    this.element.onpointerdown = (event) => event.isPrimary && event.button === 0 && moveTo(event);
    this.element.onclick = ({ detail, target }) => detail === 0 && stroke([target.dataset.hand]); // a key
    addEventListener("pointermove", (event) => last && event.isPrimary && moveTo(event));
    addEventListener("pointerup", (event) => event.isPrimary && lift([...crossed]));
    addEventListener("pointercancel", () => lift([]));
  }
}

/** The indices of the cells on the line between two places, in order and with repeats. */
function* cellsAlong(from, to) {
  const steps = Math.ceil(4 * Math.hypot(to[0] - from[0], to[1] - from[1])) || 1;
  for (let step = 0; step <= steps; step++) {
    const [column, row] = from.map((start, axis) => Math.floor(start + ((to[axis] - start) * step) / steps));
    if (Math.min(column, row) >= 0 && Math.max(column, row) < SIDE) yield row * SIDE + column;
  }
}

export const flat = (colour) => `linear-gradient(${colour}, ${colour})`;
