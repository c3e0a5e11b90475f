// The list of a player's hands, each of which leads to its replay.
import { request } from "../shared/api.js";
import { inlineCards } from "../shared/cards.js";
import { el, failure, fill } from "../shared/dom.js";
import { signed, tone } from "../shared/format.js";
import { grade } from "../table/verdicts.js";

export const codesOf = (cards) => cards.match(/../g) ?? [];

export const replayAddress = (hand, player) => `/review/hand?${new URLSearchParams({ hand, player })}`;

export class HandList {
  #dearest = true;
  #turn = 0;

  constructor(root) {
    this.root = root;
  }

  show(player, count) {
    Object.assign(this, { player, count });
    this.#extend([]);
  }

  async #extend(earlier) {
    const own = ++this.#turn;
    const query = new URLSearchParams({ player: this.player, dearest: this.#dearest, skip: earlier.length });
    try {
      const hands = [...earlier, ...(await request(`review/hands?${query}`))];
      if (own === this.#turn) this.#draw(hands);
    } catch (refusal) {
      fill(this.root, failure(refusal.message, () => this.#extend(earlier)));
    }
  }

  #draw(hands) {
    const tab = (label, dearest) => el("button", { "aria-pressed": dearest === this.#dearest, onclick: () => this.#extend([], (this.#dearest = dearest)) }, label);
    fill(
      this.root,
      el("h2", "Hands"),
      el("div.tabs", tab("Dearest", true), tab("Latest", false)),
      hands.map((hand) => this.#row(hand)),
      hands.length < this.count && el("button.quiet", { onclick: () => this.#extend(hands) }, "Show more"),
    );
  }

  #row({ id, hole, board, position, seats, won, cost }) {
    return el(
      "a.button.hand-row",
      { href: replayAddress(id, this.player) },
      hole ? inlineCards(codesOf(hole)) : el("span.muted", "unknown"),
      inlineCards(codesOf(board)),
      el("span.where.muted.small", `${position} of ${seats}`),
      el(`span.won.${tone(won, 1)}`, signed(won, 1)),
      grade(hole ? cost : null),
    );
  }
}
