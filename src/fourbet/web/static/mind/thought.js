// A bot's explanation of one decision. Each part is drawn if the explanation has it.
import { ACTIONS, bars, figures, mixBar, mixKey } from "../shared/bars.js";
import { el } from "../shared/dom.js";
import { capitalised, chance, percent, signed, tenth } from "../shared/format.js";
import { HANDS, RangeGrid, flat } from "../shared/grid.js";
import { fuzzyParts } from "./fuzzy.js";
import { part } from "./part.js";
import { lookaheadTerms, ringTerms } from "./terms.js";

const CHANCES = { strength: "hand strength", potential: "potential", chance: "chance of winning" };
const COMBINATIONS = { s: 4, o: 12, undefined: 6 }; // by the letter after the ranks

/** `context` has the `action` taken, the `labels` of those on offer, and whose range is the `rival`. */
export function thought(told, context) {
  if (told.failed) return el("p.notice.bad", "The bot failed here, and was folded. The server’s terminal says why.");
  const caveat = told.rough && el("p.muted.small", "It never showed its cards, so these figures are rough.");
  if (told.plan) return el("div.thought", caveat, fuzzyParts(told, context));
  const chances = Object.keys(CHANCES).filter((key) => key in told);
  return el(
    "div.thought",
    caveat,
    chances.length > 0 && figures(chances.map((key) => [CHANCES[key], (told.rough ? tenth : chance)(told[key])])),
    told.mix && part("Action mix", mixBar(told.mix), mixKey(told.mix, context.labels)),
    told.values && values(told, context),
    told.caveat && el("p.notice.small", told.caveat),
    told.terms && lookaheadTerms(told, context),
    told.raise?.terms && ringTerms(told, context),
    told.read?.length > 0 && part("Its read", el("ul", told.read.map((sentence) => el("li", sentence)))),
    told.range && range(told.range, told.range_of ? `one range: ${told.range_of}` : `${context.rival} range`),
    told.search && part("Search", el("p.muted.small", capitalised(told.search))),
  );
}

function values({ values: byAction, rough }, { action, labels }) {
  const rows = ACTIONS.filter((each) => each in byAction && each in labels).map((each) => ({
    label: labels[each],
    value: byAction[each],
    text: signed(byAction[each], rough ? 1 : 2),
    colour: `var(--${each})`,
    strong: each === action,
  }));
  return rows.length > 0 && part("Values, in big blinds more than folding", bars(rows));
}

/** Colour goes by the chance of one combination, or offsuit hands would outshine the rest. */
function range(chances, whose) {
  const density = (hand) => (chances[hand] ?? 0) / COMBINATIONS[hand[2]];
  const densest = Math.max(...HANDS.map(density));
  const caption = el("p.muted.small.caption", "Brighter is likelier, for each pair of cards.");
  const point = (hand) => (caption.textContent = `${hand}: ${percent(chances[hand] ?? 0, 2)} of the range.`);
  const title = `The read of ${whose}`;
  const grid = new RangeGrid(title, { point }).draw((hand) => {
    const heat = density(hand) / densest;
    return { fill: flat(`rgb(196 134 24 / ${heat})`), lit: heat > 0.15 };
  });
  return part(title, grid, caption);
}
