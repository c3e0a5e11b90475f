// The Solve page's question: a board, two ranges that can be painted, the pot and any locks.
import { $, fill } from "../shared/dom.js";
import { capitalised } from "../shared/format.js";
import { RangePainter } from "./painter.js";
import { cardSlots, pickBoard } from "./picker.js";

const FIELDS = ["first", "second", "pot", "accuracy", "rules", "locks"];

export class SolveForm {
  #painter = new RangePainter($("#painter"));
  #inputs = $("#spot").elements;
  #selected = this.#inputs.second;
  #board = "";

  constructor() {
    for (const input of [this.#inputs.first, this.#inputs.second]) input.onfocus = input.oninput = () => this.#paint(input);
  }

  /** Each field as text. */
  get values() {
    return { board: this.#board, ...Object.fromEntries(FIELDS.map((name) => [name, this.#inputs[name].value])) };
  }

  set values(values) {
    for (const name of FIELDS) this.#inputs[name].value = values[name];
    this.#deal(values.board);
  }

  get #cards() {
    return this.#board.match(/[2-9tjqka][cdhs]/gi)?.map(([rank, suit]) => rank.toUpperCase() + suit.toLowerCase()) ?? [];
  }

  #deal(board) {
    this.#board = board;
    const pick = async () => this.#deal((await pickBoard({ chosen: this.#cards }))?.join("") ?? board);
    const slots = cardSlots("The board", this.#cards, 5, pick);
    slots.type = "button";
    fill($("#board"), slots);
    this.#paint(this.#selected);
  }

  #paint(input) {
    this.#selected.parentNode.classList.remove("selected");
    (this.#selected = input).parentNode.classList.add("selected");
    this.#painter.edit({
      title: `${capitalised(input.name)}’s range`,
      known: this.#cards,
      get text() {
        return input.value;
      },
      set text(text) {
        input.value = text;
      },
    });
  }
}
