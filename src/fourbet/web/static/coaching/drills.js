// The Drills page: a spot on the felt, an answer, and its grade. The topic is in the address.
import { thought } from "../mind/thought.js";
import { loadPage, post, request } from "../shared/api.js";
import { $, el, failure, fill, toast } from "../shared/dom.js";
import { capitalised, counted, number, percent } from "../shared/format.js";
import { ACTION_NAMES, button, listenForKeys } from "../table/buttons.js";
import { Felt, namedPlayers } from "../table/felt.js";
import { grade } from "../table/verdicts.js";

const STREETS = ["preflop", "flop", "turn", "river"];
const MAX_SEATS = 10;

const form = $("#topic");
let topic = new URLSearchParams(location.search);
let turn = 0;

const fetchSpot = () => request(`drills/next?${topic}`);

async function deal() {
  const own = ++turn;
  fill($("#controls"));
  fill($("#commentary"), "Dealing…").className = "";
  try {
    const spot = await fetchSpot();
    if (own === turn) show(spot);
  } catch (refusal) {
    if (own !== turn) return;
    fill($("#commentary"));
    fill($("#verdict"), failure(refusal.message, deal)).hidden = false;
  }
}

function show(spot) {
  const { hand } = spot;
  new Felt($("#felt"), namedPlayers(spot.names)).draw(hand, hand.scenes.at(-1));
  fill($("#heading"), el("h1", `Spot ${number(hand.number)}`), el("span.muted", spot.title));
  fill($("#commentary"), `You are ${inPosition(spot.position)}.`, spot.is_back && " You missed this one before.");
  fill($("#verdict")).hidden = true;
  fill($("#story"), story(hand));
  const offerButton = (move) => {
    const offer = hand.offers.find((each) => each.move === move);
    return offer ? button(`move.${move}`, offer.label, move, () => answer(spot, move)) : el("span.gap");
  };
  fill($("#controls"), Object.keys(ACTION_NAMES).map(offerButton));
  drawTopic(spot);
  drawScores(spot);
}

const inPosition = (position) => (position.startsWith("under") ? position : `${position === "button" ? "on" : "in"} ${position.startsWith("middle") ? "" : "the "}${position}`);

async function answer(spot, action) {
  const own = ++turn;
  fill($("#controls"));
  try {
    const verdict = await post(`drills/answers?${topic}`, { answered: spot.answered, question: spot.question, action });
    if (own === turn) showVerdict(spot, ACTION_NAMES[action], verdict);
  } catch (refusal) {
    toast(refusal.message);
    if (own === turn) refusal.status === 409 ? deal() : show(spot);
  }
}

function showVerdict({ hand }, action, verdict) {
  const labels = Object.fromEntries(hand.offers.map(({ move, label }) => [ACTION_NAMES[move], label]));
  const share = verdict.thought.mix[action];
  const rather = `champion would ${labels[verdict.best]?.toLowerCase()}`;
  const how = verdict.cost > 0 ? rather : share >= 0.05 ? `champion does that ${percent(share)} of the time` : "champion seldom does that, but it costs nothing";
  const word = el(verdict.right ? "b.good" : "b.bad", verdict.right ? (verdict.cost > 0 ? "Close enough" : "Right") : "A mistake");
  fill($("#commentary"), el("span", word, `: ${how}.`));
  fill(
    $("#verdict"),
    el("div.stack", el("div.row.spread", el("h2.verdict", labels[action]), grade(verdict.cost)), thought(verdict.thought, { action, labels, rival: "the opponent’s" })),
  ).hidden = false;
  fill($("#controls"), button("primary", "Next spot", " ", deal));
  drawScores(verdict);
}

/** The betting so far, street by street. */
function story({ scenes, decisions }) {
  const moves = scenes.filter(({ kind }) => kind === "action");
  const on = (street) => moves.filter((_, at) => decisions[at].street === street).map(({ text }) => text).join(" ");
  const lines = STREETS.filter(on).map((street) => [el("dt", capitalised(street)), el("dd", on(street))]);
  return [el("h3", "So far"), lines.length ? el("dl.story", lines) : el("p.muted.small", "You are first to act.")];
}

function drawTopic({ seats, positions }) {
  const options = (values, chosen, label = String) => values.map((value) => el("option", { value, selected: String(value) === chosen }, value ? label(value) : "Any"));
  fill(form.seats, options(Array.from({ length: MAX_SEATS - 1 }, (_, at) => at + 2), String(seats)));
  fill(form.position, options(["", ...positions], topic.get("position")?.toUpperCase()));
  fill(form.street, options(["", ...STREETS], topic.get("street"), capitalised));
}

function drawScores({ scores, missed }) {
  const row = ([title, { answered, right, cost }]) => el("tr", el("td", title), el("td.figure", `${number(right)} of ${number(answered)}`), el("td.figure", number(cost / answered, 2)));
  const rows = Object.entries(scores).map(row);
  fill(
    $("#scores"),
    rows.length > 0 && el("table.small", el("tr", el("th", "Your progress"), el("th.figure", "Right"), el("th.figure", "bb a spot")), rows),
    el("p.muted.small", missed > 0 && `${counted(missed, "missed spot")} will come back. `, "To practise your own leaks, ", el("a", { href: "/review" }, "review your hands"), "."),
  );
}

form.onchange = ({ target }) => {
  if (target === form.seats) form.position.value = ""; // the new table may lack it
  topic = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  history.replaceState(null, "", `/drills?${topic}`);
  target.blur(); // or it would take the keys of the game
  deal();
};
listenForKeys($("#controls"));
show(await loadPage(fetchSpot));
