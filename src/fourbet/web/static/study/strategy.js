// The Strategy page. The spot lives in the address, so that Back steps back through it.
import { latestOnly } from "../shared/api.js";
import { $, el, fill } from "../shared/dom.js";
import { capitalised } from "../shared/format.js";
import { Explorer } from "./explorer.js";
import { cardSlots, pickBoard } from "./picker.js";

const DEFAULTS = { agent: "champion", rules: "standard", seats: "2", history: "", board: "" };

const ask = latestOnly();
const panels = { line: $("#line"), next: $("#next"), play: $("#grid"), combinations: $("#hands") };
const explorer = new Explorer(panels, { go: (history) => go({ history }), deal: chooseBoard });
let spot = null;

const asked = () => ({ ...DEFAULTS, ...Object.fromEntries(new URLSearchParams(location.search)) });

function go(changes) {
  history.pushState(null, "", `?${new URLSearchParams({ ...asked(), ...changes })}`);
  load();
}

async function load() {
  const question = asked();
  for (const name of ["agent", "rules", "seats"]) $(`#${name}`).value = question[name];
  explorer.wait();
  let fault = null;
  spot = await ask(`strategy?${new URLSearchParams(question)}`).catch((refusal) => void (fault = refusal));
  const remedy = fault?.status === 400 ? el("a", { href: "/strategy" }, "Start again") : el("button.quiet", { onclick: load }, "Try again");
  fill($("#fault"), fault?.message, " ", remedy).hidden = !fault;
  fill($("#board"), cardSlots("The board", spot?.board ?? [], 5, () => chooseBoard(5), spot?.cards_needed));
  if (spot) explorer.seats = spot.positions.map(({ name, short }) => ({ name: capitalised(name), short }));
  drawOpeners(spot?.positions.filter((position) => "folded_to" in position) ?? []);
  explorer.draw(spot);
}

/** A shortcut to each position's chart, when all before it have folded. */
function drawOpeners(positions) {
  const opener = ({ short, folded_to }) => el("button.quiet", { "aria-pressed": folded_to === spot.history, onclick: () => go({ history: folded_to }) }, short);
  const inOrder = positions.toSorted((one, other) => one.folded_to.length - other.folded_to.length);
  fill($("#openers"), el("span.muted.small", "First in"), inOrder.map(opener)).hidden = !positions.length;
}

async function chooseBoard(enough) {
  const picked = await pickBoard({ chosen: spot?.board, enough });
  if (picked) go({ board: picked.join("") });
}

$("#agent").onchange = ({ target }) => go({ agent: target.value });
$("#rules").onchange = ({ target }) => go({ rules: target.value, seats: "2", history: "" });
$("#seats").onchange = ({ target }) => go({ seats: target.value, rules: "standard", history: "" });
addEventListener("popstate", load);
load();
