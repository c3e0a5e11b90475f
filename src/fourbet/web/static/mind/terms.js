// Decisions that are sums of terms, and each term's share of the sum.
import { bars } from "../shared/bars.js";
import { el } from "../shared/dom.js";
import { number, percent, signed } from "../shared/format.js";
import { part, words } from "./part.js";

const FEATURES = {
  stake: "Its chips in the pot",
  folds: "Lines that end in a fold",
  pot: "Size of the pot",
  behaviour: "Opponent’s betting",
};

/** lookahead: the terms of each action's value, those of the action taken first. */
export function lookaheadTerms({ terms, rough }, { action, labels }) {
  const named = (parts) => Object.entries(parts).map(([name, value]) => [FEATURES[name] ?? words(name), value]);
  return takenFirst(Object.keys(terms), action)
    .filter((each) => each !== "fold" && each in labels)
    .map((each) => part(`Why “${labels[each]}” has that value`, shares(named(terms[each]), rough ? 1 : 2)));
}

/** ring: an action is taken if what it returns for a chip, with its terms added, is above 1. */
export function ringTerms(told, { action, labels }) {
  return takenFirst(["raise", "call"], action)
    .filter((each) => told[each] && each in labels)
    .map((each) => {
      const { terms, adjusted } = told[each];
      const named = Object.entries(terms).map(([name, value]) => [words(name), value]);
      return part(
        labels[each],
        el("p.small", "Each chip returns ", verdict(adjusted, told.rough)),
        shares([["Cards and pot odds", told[each].return], ...named]),
      );
    });
}

function verdict(returned, isRough) {
  const pays = returned > 1;
  const figure = number(returned, 2);
  const [bold, before] = figure === "1.00" ? [pays ? "just over 1" : "no more than 1", ""] : [figure, isRough && "about "];
  return [before, el(pays ? "b.good" : "b.bad", bold), pays ? ", so it pays." : ", so it does not pay."];
}

const takenFirst = (actions, taken) => actions.toSorted((one, other) => (other === taken) - (one === taken));

function shares(terms, digits = 2) {
  const total = terms.reduce((sum, [, value]) => sum + Math.abs(value), 0);
  const rows = terms
    .filter(([, value]) => Math.abs(value) >= 0.005)
    .sort(([, one], [, other]) => Math.abs(other) - Math.abs(one))
    .map(([label, value], place) => ({
      label,
      value,
      strong: place === 0,
      text: [signed(value, digits), el("span.share", percent(Math.abs(value) / total))],
    }));
  return bars(rows);
}
