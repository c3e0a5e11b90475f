// The results panel: the graph, and the hands played.
import { request } from "../shared/api.js";
import { figures } from "../shared/bars.js";
import { inlineCards } from "../shared/cards.js";
import { el, failure, keep } from "../shared/dom.js";
import { counted, signed, tone } from "../shared/format.js";
import { graph, runningTotals } from "./graph.js";

const PAGE = 30;

export class Results {
  #hands = [];
  #asked = 0;
  #fault = null; // why the last fetch failed
  #player = 0;
  #listed = PAGE;

  constructor(root, game) {
    Object.assign(this, { root, game });
  }

  /** Show the first `finished` hands. */
  draw(finished) {
    if (finished > this.#asked) this.#fetch(finished);
    const hands = this.#hands.slice(0, finished);
    const replayed = this.game.replay?.hand.number;
    keep(this.root, [hands.length, finished > 0, this.#fault, this.#player, this.#listed, replayed], () => {
      if (this.#fault) return failure(this.#fault, () => this.game.changed((this.#asked = 0)));
      if (hands.length) return this.#view(hands, replayed);
      return el("p.empty", finished ? "Fetching the hands…" : "Finished hands will be listed here, with a graph of the winnings.");
    });
  }

  async #fetch(finished) {
    [this.#asked, this.#fault] = [finished, null];
    try {
      const fetched = await request(`${this.game.path}/hands?after=${this.#hands.length}`);
      for (const hand of fetched) this.#hands[hand.number - 1] = hand;
    } catch (refusal) {
      if (this.#hands.length < finished) this.#fault = refusal.message;
    }
    this.game.changed();
  }

  #view(hands, replayed) {
    const { game } = this;
    const player = this.#player;
    const won = runningTotals(hands.map(({ net }) => net[player]));
    const adjusted = runningTotals(hands.map(({ net, luck }) => net[player] - luck[player]));
    const coloured = (chips, digits = 0) => el(`span.${tone(chips, digits)}`, signed(chips, digits));
    const row = (hand) =>
      el(
        "button.hand-row",
        { "aria-label": `Replay hand ${hand.number}`, "aria-pressed": hand.number === replayed, onclick: () => this.#replay(hand) },
        [el("span.muted", hand.number), holeCards(hand.holes[player]), inlineCards(hand.board), coloured(hand.net[player])],
      );
    const more = () => game.changed((this.#listed += 10 * PAGE));
    return el(
      "div.stack",
      this.#chooser(),
      figures([
        ["chips won", coloured(won.at(-1))],
        ["without luck", coloured(adjusted.at(-1))],
        ["big blinds per hand", coloured(won.at(-1) / hands.length / game.table.blinds[1], 2)],
      ]),
      graph(won, adjusted),
      el(
        "div",
        el("div.row.spread", el("h3", counted(hands.length, "hand")), !game.table.watching && el("a.small", { href: `/review?table=${game.table.id}` }, "Find my leaks"), el("a.small", { href: `/api/${game.path}/hands.phhs`, download: "" }, "Download as PHH")),
        hands.slice(-this.#listed).reverse().map(row),
      ),
      hands.length > this.#listed && el("button.quiet", { onclick: more }, "Show earlier hands"),
    );
  }

  #chooser() {
    const onchange = ({ target }) => this.game.changed((this.#player = target.selectedIndex));
    const options = this.game.table.players.map(({ name }, at) => el("option", { selected: at === this.#player }, name));
    return options.length > 2 || this.game.table.watching ? el("select", { "aria-label": "Whose results", onchange }, options) : null;
  }

  #replay(hand) {
    this.game.startReplay(hand.number);
    scrollTo({ top: 0, behavior: "smooth" });
  }
}

function holeCards(hole) {
  return hole.length ? inlineCards(hole) : el("span.tiles", { title: "Never shown" }, el("span.tile.unknown", "?"), el("span.tile.unknown", "?"));
}
