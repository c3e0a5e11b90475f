// What fuzzy tells: its inputs, its plans and rules, its forecasts, and what it has learned.
import { bars, figures, mixBar, mixKey } from "../shared/bars.js";
import { el } from "../shared/dom.js";
import { capitalised, chance, number, percent, tenth } from "../shared/format.js";
import { part } from "./part.js";
import { inputSets, planSets } from "./sets.js";

const unfolded = new Set(); // the folds that have been opened, which stay so for the next decision

export function fuzzyParts(told, context) {
  const isFree = context.labels.call === "Check";
  return [
    reason(told),
    headlines(told, isFree),
    Object.keys(told.scores).length > 0 && scores(told),
    told.rules.length > 0 && part("Rules that fired", el("ul.rules", told.rules.map(rule))),
    told.forecasts.length > 0 && forecasts(told.forecasts, context.players),
    part("Its sets, as they have shifted", planSets(told)),
    fold("The sets of its inputs", inputSets(told, isFree)),
    counts(told.counts),
    told.log.length > 0 && part("Log", el("ul.log", told.log.toReversed().map((line) => el("li", line)))),
  ];
}

/** A reason is a sentence whose subject is the plan. */
function reason({ plan, reason }) {
  return el("p.plan", "Its plan is ", el("b", plan), `. It${reason.replace(plan, "").replaceAll("_", " ")}`);
}

function headlines({ inputs, rough }, isFree) {
  const share = rough ? tenth : chance;
  const entries = [
    "rank" in inputs && ["of starting hands are worse", share(1 - inputs.rank)],
    "strength" in inputs && ["hand strength", share(inputs.strength)],
    isFree ? ["to check, so no pot odds", "Free"] : ["pot odds", percent(inputs.pot_odds)],
    "potential" in inputs && ["potential", share(inputs.potential)],
  ];
  return figures(entries.filter(Boolean));
}

function scores({ scores, plan, barred, threshold }) {
  const rows = Object.entries(scores).map(([name, value]) => ({
    label: barred.includes(name) ? el("s", { title: "Barred by an earlier plan" }, name) : name,
    value,
    text: number(value, 2),
    colour: name === plan ? "var(--gold)" : "#55696e",
    strong: name === plan,
  }));
  return part(`Plans: the best above ${threshold} wins`, bars(rows, { top: 1, mark: threshold }));
}

function rule({ text, degree, line }) {
  return el("li", { title: `Line ${line} of the rules` }, el("b", number(degree, 2)), el("span", text));
}

function forecasts(all, players) {
  const row = ({ player, fold, call, bet, folds, bets }) =>
    el(
      "tr",
      el("td", players[player].name),
      el("td", { title: `Fold ${percent(fold)}, call ${percent(call)}, raise ${percent(bet)}` }, mixBar({ fold, call, raise: bet })),
      el("td.figure", percent(folds)),
      el("td.figure", bets === null ? "–" : percent(bets)),
    );
  const head = el("tr", el("th"), el("th", "Reply to a bet"), el("th.figure", "Folds"), el("th.figure", "Bets"));
  return part("Forecasts", el("table", head, all.map(row)), mixKey(null, { fold: "Fold", call: "Call", raise: "Raise" }));
}

function counts(byStreet) {
  const streets = Object.keys(byStreet);
  const cell = (count) => el(count ? "td.figure" : "td.figure.muted", count || "·");
  const row = (plan) => el("tr", el("td", plan), streets.map((street) => cell(byStreet[street][plan])));
  const head = el("tr", el("th"), streets.map((street) => el("th.figure", capitalised(street))));
  return part("Plans chosen so far", el("table", head, Object.keys(byStreet[streets[0]]).map(row)));
}

function fold(title, content) {
  const ontoggle = ({ target }) => (target.open ? unfolded.add(title) : unfolded.delete(title));
  return el("details", { open: unfolded.has(title), ontoggle }, el("summary.label", title), content);
}
