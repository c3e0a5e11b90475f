// The range painter: a range on the grid, which clicks, drags and a slider change. Its styles are in painter.css.
import { latestOnly, post } from "../shared/api.js";
import { el, fill, toast } from "../shared/dom.js";
import { counted, percent } from "../shared/format.js";
import { RangeGrid, flat } from "../shared/grid.js";

export class RangePainter {
  #title = el("h2");
  #size = el("span.muted.small.range-size");
  #top = el("input", { type: "range", min: 0, max: 100 });
  #grid = new RangeGrid("The range", { stroke: (hands) => this.#paint(hands) });
  #ask = latestOnly();
  #strokes = Promise.resolve();
  #range = null;

  constructor(root) {
    const clear = el("button.quiet", { type: "button", onclick: () => this.#replace(this.#range, "") }, "Clear");
    this.#top.onchange = () => this.#replace(this.#range, this.#top.valueAsNumber ? `${this.#top.value}%` : "");
    root.classList.add("painter");
    fill(root, el("div.row.spread", this.#title, this.#size), this.#grid.element, el("div.row", el("label.row.top", "Top ", this.#top), clear));
  }

  /**
   * Show a `range` and let it be edited. It has a `title`, a `text` that the painter reads and assigns,
   * and may have `known`: cards seen elsewhere, whose combinations are not counted.
   */
  async edit(range) {
    this.#range = range;
    this.#title.textContent = range.title;
    const known = range.known?.join("") ?? "";
    const { cells = {}, share = 0, combinations, possible } = await this.#ask("range", { text: range.text, known }).catch(() => ({}));
    this.#size.textContent = share ? `${counted(combinations, "combination")}, ${percent(combinations / possible, 1)}` : "Click or drag to choose";
    this.#top.value = 100 * share;
    this.#grid.draw((hand) => ({ fill: flat("#b07c1c"), height: cells[hand] ? Math.max(cells[hand], 0.15) : 0, pressed: hand in cells }));
  }

  /** A stroke adds hands, unless it starts on one that is wholly in. Strokes are sent in turn. */
  #paint(hands) {
    const range = this.#range;
    const send = async () => {
      const before = await post("range", { text: range.text });
      const text = before.combinations === 1 ? "" : range.text; // painting replaces a single hand
      const after = await post("range", { text, hands, weight: before.cells[hands[0]] === 1 ? 0 : 1 });
      this.#replace(range, after.text);
    };
    this.#strokes = this.#strokes.then(send).catch((refusal) => toast(refusal.message));
  }

  #replace(range, text) {
    range.text = text;
    this.edit(this.#range);
  }
}
