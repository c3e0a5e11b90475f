// The coach's panel: a hint on request, and what the decisions of a hand cost.
import { thought } from "../mind/thought.js";
import { request } from "../shared/api.js";
import { inlineCards } from "../shared/cards.js";
import { el, failure, keep, toast } from "../shared/dom.js";
import { capitalised, number, percent } from "../shared/format.js";

// In big blinds. Before the turn, champion's values are good only to about a slip.
const [TRIFLE, SLIP, BLUNDER] = [0.005, 0.1, 0.5];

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
  const total = verdicts.reduce((sum, { cost }) => sum + cost, 0);
  const costliest = verdicts.reduce((worst, each) => (each.cost > worst.cost ? each : worst));
  return el(
    "div.stack",
    el(
      "div",
      el("h2.verdict", total < TRIFLE ? `Hand ${hand.number}: you gave nothing away.` : `Hand ${hand.number} cost you ${number(total, 2)} big blinds.`),
      el("p.muted.small", "By champion’s values, against an opponent who plays as it does. Luck has no part in it."),
    ),
    el("div", verdicts.map((verdict) => verdictView(hand.decisions[verdict.decision], verdict, verdict === costliest))),
  );
}

function verdictView(decision, verdict, isOpen) {
  const { cost, best } = verdict;
  const instead = cost >= SLIP && el("span.muted", ` · better: ${decision.labels[best].toLowerCase()}`);
  return el(
    "details.decision",
    { open: isOpen, name: "review" },
    el(
      "summary",
      el("span", el("span.row.small.muted", capitalised(decision.street), inlineCards(decision.board)), el("b", decision.label), instead),
      grade(cost),
    ),
    thought(verdict.thought, { ...decision, rival: "the opponent’s" }),
  );
}

function grade(cost) {
  if (cost === null) return el("span.badge.muted", "not judged");
  if (cost < TRIFLE) return el("span.badge.good", "best");
  return el(`span.badge.${cost < SLIP ? "good" : cost < BLUNDER ? "slip" : "bad"}`, `${number(-cost, 2)} bb`);
}
