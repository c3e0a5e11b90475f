// The coach's panel: a hint on request, and what the decisions of a hand cost.
import { thought } from "../mind/thought.js";
import { request } from "../shared/api.js";
import { el, failure, keep, toast } from "../shared/dom.js";
import { percent } from "../shared/format.js";
import { verdictsView } from "./verdicts.js";

export class Coach {
  isPondering = false;
  #hint = null;
  #reviews = new Map(); // by hand: verdicts, a refusal's text, or null while they are asked for

  /** `open` brings the panel to the front. */
  constructor(root, game, open) {
    Object.assign(this, { root, game, open });
  }

  get hintNow() {
    return this.#hint?.revision === this.game.table.revision && !this.game.replay ? this.#hint : null;
  }

  async askForHint() {
    if (this.isPondering) return;
    const { game } = this;
    const { revision } = game.table;
    game.changed((this.isPondering = true));
    try {
      this.#hint = { ...(await request(`${game.path}/hint?revision=${revision}`)), revision };
      this.open(false);
    } catch (refusal) {
      toast(refusal.message);
      game.refresh();
    }
    game.changed((this.isPondering = false));
  }

  /** `hand` is the finished hand to review, if there is one. */
  draw(hand) {
    const hint = this.hintNow;
    if (hint) return keep(this.root, hint, () => hintView(hint));
    const idle = "On your turn, press Hint to see how a strong bot would play. After each hand, this panel shows what your decisions cost.";
    if (!hand) return keep(this.root, "idle", () => el("p.empty", idle));
    if (!this.#reviews.has(hand.number)) this.#review(hand.number);
    const verdicts = this.#reviews.get(hand.number);
    keep(this.root, [hand.number, typeof verdicts, !verdicts], () => {
      if (typeof verdicts !== "string") return reviewView(hand, verdicts);
      return failure(verdicts, () => this.game.changed(this.#reviews.delete(hand.number)));
    });
  }

  async #review(hand) {
    this.#reviews.set(hand, null);
    this.#reviews.set(hand, await request(`${this.game.path}/hands/${hand}/review`).catch((refusal) => refusal.message));
    this.game.changed();
  }
}

export function hintText({ coach, action, labels, thought: { mix } }) {
  const often = mix?.[action] < 0.95 ? `, ${percent(mix[action])} of the time` : "";
  return `${coach} would ${labels[action].toLowerCase()}${often}.`;
}

function hintView(hint) {
  return el("div.stack", el("h2.verdict", hintText(hint)), thought(hint.thought, { ...hint, rival: "the opponent’s" }));
}

function reviewView(hand, verdicts) {
  if (!verdicts) return el("p.empty.pondering", `champion is going over hand ${hand.number}…`);
  if (!verdicts.length) return el("p.empty", `You had no decision to make in hand ${hand.number}.`);
  return verdictsView(`Hand ${hand.number}`, hand, verdicts);
}
