// What each of a hand's decisions cost, by champion's values.
import { thought } from "../mind/thought.js";
import { inlineCards } from "../shared/cards.js";
import { el } from "../shared/dom.js";
import { capitalised, number } from "../shared/format.js";

// In big blinds. A cost below a slip is within the values' error.
const [NOTHING, SLIP, BLUNDER] = [0.005, 0.05, 0.5];

/** `title` names the hand. `onpick` is given a verdict when it is opened. */
export function verdictsView(title, hand, verdicts, onpick = () => {}) {
  const total = verdicts.reduce((sum, { cost }) => sum + cost, 0);
  const costliest = verdicts.reduce((worst, each) => (each.cost > worst.cost ? each : worst));
  const outcome = total >= NOTHING ? ` cost you ${number(total, 2)} big blinds.` : verdicts.every(({ cost }) => cost === null) ? " cannot be judged." : ": you gave nothing away.";
  return el(
    "div.stack",
    el(
      "div",
      el("h2.verdict", title + outcome),
      el("p.muted.small", "By champion’s values, against opponents who play as it does. Luck has no part in it."),
    ),
    el("div", verdicts.map((verdict) => verdictView(hand.decisions[verdict.decision], verdict, verdict === costliest, onpick))),
  );
}

function verdictView(decision, verdict, isOpen, onpick) {
  const { cost, best } = verdict;
  const instead = cost >= SLIP && el("span.muted", ` · better: ${(decision.labels[best] ?? best).toLowerCase()}`);
  return el(
    "details.decision",
    { open: isOpen, name: "review" },
    el(
      "summary",
      { onclick: () => onpick(verdict) },
      el("span", el("span.row.small.muted", capitalised(decision.street), inlineCards(decision.board)), el("b", decision.label), instead),
      grade(cost),
    ),
    verdict.thought ? thought(verdict.thought, { ...decision, rival: "the opponent’s" }) : el("p.muted", `Not judged: ${verdict.reason}.`),
  );
}

export function grade(cost) {
  if (cost === null) return el("span.badge.muted", "not judged");
  if (cost < NOTHING) return el("span.badge.good", "sound");
  return el(`span.badge.${cost < SLIP ? "good" : cost < BLUNDER ? "slip" : "bad"}`, `${number(-cost, 2)} bb`);
}
