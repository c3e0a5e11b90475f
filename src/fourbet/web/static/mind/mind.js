// The Mind panel: the bots' decisions in a hand, and the reasons for one of them.
import { cards, inlineCards } from "../shared/cards.js";
import { el, fill, keep } from "../shared/dom.js";
import { capitalised } from "../shared/format.js";
import { avatar, blurb } from "../table/bots.js";
import { thought } from "./thought.js";

export class Mind {
  #followed = null; // a player, or null for whoever acted last
  #picked = null; // a decision, or null for the latest
  #hand = null;
  #decided = 0;
  #players = el("div.pills.thinkers");
  #body = el("div.stack");

  constructor(root, table) {
    this.table = table;
    fill(root, this.#players, this.#body);
    this.#players.hidden = table.players.filter(({ bot }) => bot).length < 2;
  }

  /** Show the first `decided` decisions of `hand`. */
  draw(hand, decided) {
    if (hand?.number !== this.#hand?.number || decided !== this.#decided) this.#picked = null;
    [this.#hand, this.#decided] = [hand, decided];
    this.#redraw();
  }

  #redraw() {
    const { players } = this.table;
    const decisions = (this.#hand?.decisions.slice(0, this.#decided) ?? []).filter(
      ({ player }) => players[player].bot && (this.#followed ?? player) === player,
    );
    keep(this.#players, this.#followed, () => this.#playerPills());
    if (!decisions.length) {
      keep(this.#body, this.#whyEmpty(), () => el("p.empty", this.#whyEmpty()));
      return;
    }
    const latest = decisions.findLastIndex((decision) => decision.thought);
    const picked = this.#picked ?? (latest < 0 ? decisions.length - 1 : latest);
    keep(this.#body, [this.#hand.number, decisions.length, picked, this.#followed], () => this.#view(decisions, picked));
    const [strip, pill] = [this.#body.firstChild, this.#body.firstChild.children[picked]];
    strip.scrollLeft = pill.offsetLeft - (strip.clientWidth - pill.clientWidth) / 2;
  }

  #whyEmpty() {
    const hand = this.#hand;
    if (!hand) return "When the hand is over, you will see here what each bot was thinking.";
    const who = this.table.players[this.#followed]?.name;
    if (hand.over && this.#decided === hand.decisions.length) return `${who ? `${who} had no` : "No bot had a"} decision to make in hand ${hand.number}.`;
    return `${who ? `${who} has not` : "No bot has"} acted yet in hand ${hand.number}.`;
  }

  #playerPills() {
    const pill = (player, ...label) =>
      el("button", { "aria-pressed": player === this.#followed, onclick: () => this.#follow(player) }, label);
    const { players } = this.table;
    return [pill(null, "All"), players.map(({ name, bot }, at) => bot && pill(at, avatar(bot), el("span", name)))];
  }

  #follow(player) {
    [this.#followed, this.#picked] = [player, null];
    this.#redraw();
  }

  #view(decisions, picked) {
    const { players, watching } = this.table;
    const pill = ({ player, street, label }, at) =>
      el(
        "button",
        { "aria-pressed": at === picked, onclick: () => this.#redraw((this.#picked = at)) },
        el("span", el("small", capitalised(street), !this.#players.hidden && ` · ${players[player].name}`), label),
      );
    const decision = decisions[picked];
    const { name, bot } = players[decision.player];
    const where = [`Hand ${this.#hand.number}, ${decision.street}`, inlineCards(decision.board)];
    const hole = this.#hand.scenes.at(-1).players[decision.player].cards;
    return [
      el("div.pills.strip", decisions.map(pill)),
      el(
        "div.thinker",
        avatar(bot),
        el("div", el("b", `${name}: ${decision.label.toLowerCase()}`), el("div.row.small.muted", where)),
        cards(hole),
      ),
      decision.thought
        ? thought(decision.thought, { ...decision, players, rival: watching ? "its opponent’s" : "your" })
        : el("p.muted", `${blurb(bot)} It gives no reasons.`),
    ];
  }
}
