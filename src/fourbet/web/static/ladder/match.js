// One match: its result for everyone, and a report on each bot for its own team.
import { figures } from "../shared/bars.js";
import { $, el, fill } from "../shared/dom.js";
import { counted, number, percent } from "../shared/format.js";
import { ago, badge, crest, fault, figure, interval, outcome, progress, teamName } from "./parts.js";
import { keepFresh, onSession } from "./session.js";

const VERDICTS = {
  queued: "It plays whoever holds the flag when its turn comes.",
  playing: "The cards are in the air.",
  won: "The whole 95% interval is above zero, so the challenger takes the flag.",
  close: "The 95% interval reaches zero, so this may be luck. The holder keeps the flag.",
  lost: "The whole 95% interval is below zero. The holder keeps the flag.",
  refused: "The challenger's bot could not be loaded, so no hand was played.",
  failed: "The server could not play this match. It does not count against the team's uploads.",
  cancelled: "The teacher cancelled this match. It does not count against the team's uploads.",
};

async function refresh(session) {
  try {
    const match = await session.ask(`/matches/${location.pathname.split("/").pop()}`);
    show(match, session);
    return !match.finished;
  } catch (refusal) {
    if (![400, 404].includes(refusal.status)) throw refusal;
    fill($("#match"), el("h1", "No such match"), el("p.lede", "The ladder has no match of that number. Check the link."));
    return false;
  }
}

function show(match, session) {
  const reports = Object.entries(match.reports);
  const when = match.finished ? `Ended ${ago(match.finished)}` : `Uploaded ${ago(match.submitted)}`;
  fill(
    $("#match"),
    el("div.row.spread", el("h1", `Match ${match.id}`), el("span.muted", when)),
    el("section.versus", corner("Challenger", match.challenger), el("span.vs", "vs"), corner("Holder", match.holder, match.finished)),
    el("section.panel.verdict", badge(match), match.result && result(match), match.state === "playing" && progress(match.progress), el("p", VERDICTS[outcome(match)], match.result?.ended_early && " The match ended early, since the challenger could not catch up.")),
    reports.map(([side, found]) => report(match[side], found)),
    match.finished && !reports.length && el("p.muted.small.aside", `A bot's faults are shown only to its own team${session.token ? "" : ", once it has signed in"}.`),
  );
}

function corner(role, side, isOver) {
  if (!side) return el("div.corner", el("span.label", role), el("span.crest.baseline", "?"), el("b", isOver ? "Nobody" : "To be seen"));
  return el("div.corner", el("span.label", role), crest(side), el("b", teamName(side)), el("span.small", side.bot));
}

function result(match) {
  const { hands, rules } = match.result;
  return [
    el("strong", figure(match.result)),
    el("span.muted.small", `mbb (thousandths of a big blind) per hand for the challenger, over ${counted(hands, "hand")} under the ${rules} rules`),
    interval(match),
    el("div.axis.muted.small", el("span", "holder better"), el("span", "0"), el("span", "challenger better")),
  ];
}

function report(side, found) {
  const measures = "errors" in found && {
    folds: percent(found.fold),
    calls: percent(found.call),
    raises: percent(found.raise),
    "slowest 1%": `${number(found.p99_ms, found.p99_ms < 10 ? 1 : 0)} ms`,
    "time-outs": number(found.timeouts),
    errors: number(found.errors),
  };
  return el(
    "section.panel.report",
    el("div.row.spread", el("h2", `Your bot, ${side.bot}`), el("span.muted.small", "Only your team sees this")),
    found.entry && el("p.muted.small", `What played was ${found.entry}.`),
    measures && figures(Object.entries(measures)),
    found.faults.length ? found.faults.map(fault) : el("p.good", "It made no fault."),
  );
}

onSession((session) => {
  fill($("#match"));
  keepFresh(() => refresh(session));
});
