// The Review page. It asks the server how far it has got for as long as there is work to wait for.
import { loadPage, request } from "../shared/api.js";
import { $, el, failure, fill, keep } from "../shared/dom.js";
import { counted, number } from "../shared/format.js";
import { HandList } from "./hands.js";
import { Imports } from "./imports.js";
import { drawReport } from "./report.js";

const POLL_MS = 700;
const SECTIONS = ["#summary", "#leaks", "#hands", "#winnings", "#statistics"];

const address = new URLSearchParams(location.search);
const hands = new HandList($("#hands"));
let player = address.get("player");
let reported = null; // which state of the hands the report on show is of
let [timer, turn] = [null, 0];

const first = await loadPage(() => request("review"));
const imports = new Imports(first.limits, refresh);
$("#player").onchange = ({ target }) => refresh(choose(target.value));
if (address.has("table")) {
  history.replaceState(null, "", "/review");
  player = "You";
  await imports.addTable(address.get("table"));
} else refresh();

async function refresh() {
  clearTimeout(timer);
  const own = ++turn;
  try {
    const overview = await request(player === null ? "review" : `review?${new URLSearchParams({ player })}`);
    if (own !== turn) return;
    imports.draw(overview.imports);
    if (await follow(overview)) timer = setTimeout(refresh, POLL_MS);
  } catch (refusal) {
    if (own === turn) showFailure(refusal.message);
  }
}

/** Draw what the overview says of the player. Resolves to whether there is more to come. */
async function follow({ players, imports: listed, failure: fault }) {
  const isReading = listed.some(({ outcome }) => !outcome);
  const chosen = players.find(({ name }) => name === player);
  if (!chosen) {
    if (isReading || !players.length) {
      for (const section of SECTIONS) $(section).hidden = true;
      return isReading;
    }
    choose(players[0].name);
    return refresh().then(() => false);
  }
  $("#summary").hidden = false;
  const option = ({ name, hands: count }) => el("option", { value: name, selected: name === player }, `${name} (${counted(count, "hand")})`);
  keep($("#player"), [player, players.map(({ name, hands: count }) => [name, count])], () => players.map(option));
  if (fault) throw new Error(fault);
  const isPricing = chosen.priced < chosen.hands;
  drawPricing(chosen, isPricing);
  const state = JSON.stringify([player, isReading || chosen.hands, isPricing]);
  if (state !== reported) await report(state);
  return isReading || isPricing;
}

async function report(state) {
  const asked = player;
  const found = await request(`review/report?${new URLSearchParams({ player })}`);
  if (asked !== player) return;
  reported = state;
  drawReport(found, player);
  hands.show(player, found.won.length);
  for (const section of SECTIONS) $(section).hidden = false;
}

function choose(name) {
  player = name;
  history.replaceState(null, "", `/review?${new URLSearchParams({ player })}`);
}

function drawPricing({ priced, hands: count }, isPricing) {
  const update = el("button.quiet", { onclick: () => refresh((reported = null)) }, "Show results so far");
  keep($("#pricing"), isPricing, () => isPricing && [el("progress", { "aria-label": "Hands priced" }), el("span.muted.small"), update]);
  if (!isPricing) return;
  Object.assign($("#pricing progress"), { max: count, value: priced });
  fill($("#pricing span"), `${number(priced)} of ${number(count)} priced`);
}

function showFailure(message) {
  $("#summary").hidden = false;
  keep($("#pricing"), message, () => failure(message, refresh));
}
