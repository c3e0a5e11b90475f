// The Solve page. The question, the solve and the decision on show all live in the address.
import { latestOnly, post } from "../shared/api.js";
import { $, el, fill, toast } from "../shared/dom.js";
import { counted, number } from "../shared/format.js";
import { Explorer } from "./explorer.js";
import { cardSlots, pickCards } from "./picker.js";
import { SolveForm } from "./solve_form.js";

const EXAMPLE = { first: "45%", second: "30%", board: "Ks9d5c2h", pot: "60", accuracy: "0.5", rules: "standard", locks: "" };
const SEATS = [
  { name: "The first player", short: "1st" },
  { name: "The second player", short: "2nd" },
];
const POLL_MS = 300;

const ask = latestOnly();
const form = new SolveForm();
const panels = { line: $("#line"), next: $("#next"), play: $("#grid"), combinations: $("#hands") };
const explorer = new Explorer(panels, { go: (history) => go({ history }), deal: chooseCards, seats: SEATS });
let solved = null;
let node = null;
let polling;

const asked = () => ({ ...EXAMPLE, solve: "", history: "", cards: "", ...Object.fromEntries(new URLSearchParams(location.search)) });

function go(changes) {
  history.pushState(null, "", `?${new URLSearchParams({ ...asked(), ...changes })}`);
  load();
}

function load() {
  form.values = asked();
  if (asked().solve) poll();
  else show("asking");
}

/** `state` is asking, running or solved. */
function show(state, refusal = "") {
  clearTimeout(polling);
  $("#question").hidden = state === "solved";
  $("#answer").hidden = state !== "solved";
  $("#start").hidden = state === "running";
  $("#running").hidden = state !== "running";
  fill($("#refusal"), refusal).hidden = !refusal;
}

async function poll() {
  const { solve } = asked();
  const job = await ask(`solves/${encodeURIComponent(solve)}`).catch(({ message, status }) => ({ message, status }));
  if (solve !== asked().solve) return;
  if (job.state === "solved") return explore(job);
  if (job.state === "cancelled" || job.status) return show("asking", job.message);
  show("running", job.message);
  $("progress").value = job.iterations / job.expected || 0;
  $("#status").textContent = job.state === "waiting" ? "Waiting for an earlier solve." : progressOf(job);
  polling = setTimeout(poll, POLL_MS);
}

function progressOf({ iterations, exploitability }) {
  if (!iterations) return "Preparing…";
  return counted(iterations, "iteration") + (exploitability ? `, and exploitable for ${number(exploitability, 2)}% of the pot at the last check.` : ".");
}

async function explore(job) {
  const { solve, history, cards } = asked();
  const path = `solves/${encodeURIComponent(solve)}`;
  solved = job;
  show("solved");
  $("#save").href = `/api/${path}/file`;
  fill($("#summary"), summaryOf(job));
  explorer.wait();
  let fault = null;
  node = await ask(`${path}/node?${new URLSearchParams({ history, cards })}`).catch((refusal) => void (fault = refusal));
  fill($("#fault"), fault?.message, " ", el("button.quiet", { onclick: () => go({ history: "", cards: "" }) }, "Back to the start")).hidden = !fault;
  fill($("#dealt"), cardSlots("The turn and river", node?.board ?? job.board.match(/../g), 5, () => chooseCards(5), node?.cards_needed));
  explorer.draw(node);
}

function summaryOf({ value, pot, percent_of_pot, accuracy, interrupted, locks }) {
  const shortfall = interrupted ? "It was cancelled before it reached" : "With the server’s memory it could not reach";
  return [
    `Of the pot of ${pot}, the first player expects `,
    el("b", number(value, 2)),
    " and the second ",
    el("b", number(pot - value, 2)),
    `. The solve is exploitable for ${number(percent_of_pot, 3)}% of the pot. `,
    percent_of_pot > accuracy && el("span.bad", `${shortfall} ${accuracy}%. `),
    locks.map((lock) => el("span.muted", `Locked: ${lock}. `)),
  ];
}

async function chooseCards(enough) {
  const taken = solved.board.match(/../g);
  const places = ["turn", "river"].slice(taken.length - 3);
  if (!places.length) return;
  const chosen = node?.board.slice(taken.length);
  const picked = await pickCards({ title: "The cards to come", taken, chosen, places, most: places.length, enough: enough - taken.length });
  if (picked) go({ cards: picked.join("") });
}

$("#spot").onsubmit = async (event) => {
  event.preventDefault();
  if ($("#start").hidden || $("#start").disabled) return;
  const { values } = form;
  $("#start").disabled = true;
  try {
    const { id } = await post("solves", { ...values, locks: values.locks.split("\n").filter((lock) => lock.trim()) });
    go({ ...values, solve: id, history: "", cards: "" });
  } catch ({ message }) {
    show("asking", message);
  }
  $("#start").disabled = false;
};
$("#cancel").onclick = () => post(`solves/${encodeURIComponent(asked().solve)}/cancel`).catch(({ message }) => toast(message));
$("#edit").onclick = () => go({ solve: "", history: "", cards: "" });
addEventListener("popstate", load);
load();
