// A final: its progress for everyone, its table for the teacher, and its own row for each team.
import { figures } from "../shared/bars.js";
import { $, el, keep } from "../shared/dom.js";
import { capitalised, counted, number, signed, tone } from "../shared/format.js";
import { action, complaint, crest, downloadCsv, fault, figure, finalLine, linkTo } from "./parts.js";
import { keepFresh, onSession } from "./session.js";

const PATH = `/finals/${location.pathname.split("/").pop()}`;
const rankOf = (row) => `${row.rank}${row.tied ? "=" : ""}`;

async function refresh(session) {
  try {
    const final = await session.ask(PATH);
    keep($("#final"), final, () => draw(final, session));
    return final.state === "playing";
  } catch (refusal) {
    if (![400, 404].includes(refusal.status)) throw refusal;
    keep($("#final"), "missing", () => [el("h1", "No such final"), el("p.lede", "The ladder has no final of that number. Check the link.")]);
    return false;
  }
}

function draw(final, session) {
  const isFinished = final.state === "finished";
  const onclick = action(async () => downloadCsv(`final-${final.id}.csv`, await session.ask(`${PATH}/standings.csv`)));
  return [
    el("div.row.spread", el("h1", `Final ${final.id}`), isFinished && final.standings && el("button.primary", { onclick }, "Download CSV")),
    el("section.panel.report", finalLine(final), el("p.muted.small", `Each pairing is ${counted(final.hands, "hand")} under the ${final.rules} rules. A score is the mean over all opponents, in mbb (thousandths of a big blind) per hand, with its 95% interval.`)),
    final.state === "playing" && final.held_up && complaint("The final is held up, and the server keeps trying. Its terminal says why."),
    final.standings?.length > 0 && [ranking(final.standings), crosstable(final.standings)],
    final.left_out?.length > 0 && leftOut(final.left_out),
    final.own && ownRow(final.own, final.entrants),
    !final.standings && !final.own && el("p.muted.small", "The teacher sees the table. A team that is signed in sees its own row, once the final is over."),
    final.id > 1 && el("p.small", el("a", { href: `/ladder/finals/${final.id - 1}` }, "The final before this one")),
  ];
}

function table(headings, rows) {
  return el("div.scroller", { tabindex: 0 }, el("table", el("thead", el("tr", headings)), el("tbody", rows.map((cells) => el("tr", cells)))));
}

function teamCell({ team, bot, match }) {
  return el("td", el("div.team", crest({ team }), el("span", el("b", team), bot && el("a.muted.small", { href: linkTo(match) }, bot))));
}

function ranking(rows) {
  const headings = [el("th", "Rank"), el("th", "Team"), el("th.figure", "mbb per hand"), el("th.figure.wide", "Time-outs"), el("th.figure.wide", "Errors")];
  const cells = (row) => [el("td", rankOf(row)), teamCell(row), el("td.figure", figure(row)), el("td.figure.wide", number(row.timeouts)), el("td.figure.wide", number(row.errors))];
  const note = rows.some((row) => row.tied) && el("p.muted.small", "A rank is one more than the number of teams that are clearly better. Teams marked = are too close to call.");
  return el("section.panel.report.ranking", el("h2", "Standings"), table(headings, rows.map(cells)), note);
}

function crosstable(rows) {
  const cell = (score) => (score ? el(`td.figure.${tone(score.mbb_per_hand)}`, { title: `${figure(score)} against ${score.team}` }, signed(score.mbb_per_hand)) : el("td.figure.muted", "·"));
  const cells = (row, place) => [el("td.name", el("span.muted", `${place + 1} `), row.team), rows.map(({ team }) => cell(row.against.find((score) => score.team === team)))];
  const headings = [el("th.name"), rows.map(({ team }, place) => el("th.figure", { title: team }, place + 1))];
  return el("section.panel.report.crosstable", el("h2", "What each row won from each column"), table(headings, rows.map(cells)));
}

function leftOut(rows) {
  const cells = (row) => [teamCell(row), el("td", capitalised(row.cause))];
  return el("section.panel.report", el("h2", "Without a score"), table([el("th", "Team"), el("th", "Why")], rows.map(cells)));
}

function ownRow(row, entrants) {
  const measures = row.rank && [["rank", `${rankOf(row)} of ${entrants}`], ["mbb per hand", figure(row)], ["time-outs", number(row.timeouts)], ["errors", number(row.errors)]];
  const against = row.against.map((score) => [teamCell(score), el("td.figure", figure(score))]);
  return el(
    "section.panel.report",
    el("div.row.spread", el("h2", row.bot ? `Your bot, ${row.bot}` : "Your team"), el("span.muted.small", "Other teams do not see this")),
    measures ? [figures(measures), table([el("th", "Against"), el("th.figure", "mbb per hand")], against)] : el("p.bad", `Your team has no score: ${row.cause}.`),
    row.faults.map(fault),
  );
}

onSession((session) => {
  keep($("#final"), null, () => null);
  keepFresh(() => refresh(session));
});
