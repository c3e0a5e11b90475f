// A player's cost, leaks, winnings and statistics.
import { request } from "../shared/api.js";
import { figures } from "../shared/bars.js";
import { inlineCards } from "../shared/cards.js";
import { $, el, fill } from "../shared/dom.js";
import { counted, number, percent, signed, tone } from "../shared/format.js";
import { graph, runningTotals } from "../table/graph.js";
import { codesOf, replayAddress } from "./hands.js";

const MAX_LEAKS = 12;
const STATISTICS = {
  vpip: "Plays the hand (VPIP)",
  preflop_raise: "Raises before the flop",
  three_bet: "Three-bets",
  steal: "Steals",
  fold_to_steal: "Folds to a steal",
  continuation_bet: "Continuation bets",
  fold_to_continuation_bet: "Folds to one",
  aggression: "Aggression factor",
  went_to_showdown: "Went to showdown",
  won_at_showdown: "Won there",
};

export function drawReport(report, player) {
  const won = runningTotals(report.won);
  const mended = runningTotals(report.won.map((bigBlinds, at) => bigBlinds + report.costs[at]));
  fill($("#figures"), summary(report, won.at(-1)));
  const tendencies = report.tendencies.map(({ text }) => el("p", text));
  fill($("#leaks"), el("h2", "Leaks"), tendencies, leaks(report, player));
  fill($("#winnings"), el("h2", "Winnings"), graph(won, mended, ["Big blinds won", "Without the mistakes"]));
  drawStatistics(report.statistics, report.statistics[0]);
}

function summary({ cost_mbb_per_hand: cost, ci95, hands, judged, decisions, unjudged, won }, total) {
  const interval = ci95 === null ? "" : ` ± ${number(ci95)}`;
  const reasons = Object.entries(unjudged).map(([reason, count]) => `${number(count)} not judged: ${reason}. `);
  return [
    figures([
      ["mbb per hand given up", judged ? number(cost) + interval : "…"],
      ["big blinds won", el(`span.${tone(total, 1)}`, signed(total, 1))],
      ["decisions judged", `${number(judged)} of ${number(decisions)}`],
    ]),
    el(
      "p.muted.small",
      hands < won.length && `The costs are of the first ${counted(hands, "hand")}. `,
      reasons,
      "An mbb is a thousandth of a big blind. The cost is beside champion’s play, with a 95% interval.",
    ),
  ];
}

function leaks({ leaks: found, hands, won }, player) {
  if (!found.length) return el("p.empty", hands < won.length ? "The hands are still being priced." : "No habit stands out from the noise.");
  const example = ({ id, hole }) => el("a", { href: replayAddress(id, player), "aria-label": `Replay the hand with ${hole}` }, inlineCards(codesOf(hole)));
  return found.slice(0, MAX_LEAKS).map((leak, at) =>
    el(
      "div.leak",
      el("div.row.spread", el("b", `Leak ${at + 1}`), el("span.badge.bad", `${number(leak.cost_mbb_per_hand, 1)} mbb per hand`)),
      el("p", leak.text),
      el("div.row.spread", el("span.row", leak.examples.map(example)), el("a.button.quiet", { href: `/drills?${new URLSearchParams({ leak: leak.drill })}` }, "Drill this")),
    ),
  );
}

async function drawStatistics(rows, shown) {
  const size = ({ seats }) => (seats === 2 ? "Heads-up" : `${seats} seats`);
  const tab = (row) => el("button", { "aria-pressed": row === shown, onclick: () => drawStatistics(rows, row) }, size(row));
  const figure = (row, key) => (row[key] === null ? "–" : key === "aggression" ? number(row[key], 1) : percent(row[key]));
  const agents = Object.keys(STATISTICS).map(() => el("td.figure.muted", "…"));
  const note = el("p.muted.small", `${size(shown)}, ${counted(shown.hands, "hand")}. The agent is blueprint, among copies of itself.`);
  fill(
    $("#statistics"),
    el("h2", "Statistics"),
    rows.length > 1 && el("div.tabs", rows.map(tab)),
    el(
      "table",
      el("tr", el("th"), el("th.figure", "You"), el("th.figure", "Agent")),
      Object.entries(STATISTICS).map(([key, name], at) => el("tr", el("td", name), el("td.figure", figure(shown, key)), agents[at])),
    ),
    note,
  );
  try {
    const agent = await request(`review/agent?seats=${shown.seats}`);
    Object.keys(STATISTICS).forEach((key, at) => fill(agents[at], figure(agent, key)));
  } catch (refusal) {
    fill(note, el("span.bad", refusal.message));
  }
}
