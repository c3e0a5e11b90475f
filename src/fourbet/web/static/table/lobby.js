// The lobby: start a table, or go back to one.
import { latestOnly, loadPage, post, request } from "../shared/api.js";
import { cards } from "../shared/cards.js";
import { $, el, fill, toast } from "../shared/dom.js";
import { counted, signed, tone } from "../shared/format.js";
import { avatar, billing, blurb, isGuest } from "./bots.js";

const PRESETS = [
  { title: "Heads-up", text: "You against champion", hole: ["As", "Kh"], bots: ["champion"] },
  { title: "Easy", text: "Five loose players", hole: ["Qd", "Qc"], bots: ["novice", "station", "maniac", "novice", "station"] },
  { title: "Medium", text: "Five of mixed skill", hole: ["Jh", "Th"], bots: ["ring", "novice", "fuzzy", "rock", "ring-aggressive"] },
  { title: "Hard", text: "Five trained agents", hole: ["7c", "2d"], bots: ["champion", "blueprint", "blueprint", "champion", "blueprint"] },
  { title: "Watch", text: "shark against lookahead", hole: [null, null], bots: ["shark", "lookahead"], watching: true },
];

const lobby = await loadPage(() => request("tables"));
const table = { bots: ["champion"], watching: false };
const askServer = latestOnly();
let opening = false;

const newTable = () => ({ ...table, rules: $("#rules").value });
const seats = (bots = table.bots) => bots.length + !table.watching;
const isHeadsUpOnly = (name) => lobby.bots.some((bot) => bot.name === name && bot.heads_up);

/** Why these bots cannot play at the new table, or nothing if they can. */
function obstacle(bots) {
  const rules = lobby.rules.find(({ name }) => name === $("#rules").value);
  const count = seats(bots);
  if (count > rules.seats) return `The ${rules.name} rules seat ${rules.seats} players, not ${count}.`;
  const loner = count > 2 && bots.find(isHeadsUpOnly);
  return loner ? `${loner} plays heads-up only, not at ${count} seats.` : "";
}

async function open(asked) {
  if (opening) return;
  opening = true;
  const slow = setTimeout(() => toast("Waking the bots. The first time, they compile for up to a minute."), 1500);
  try {
    location.href = `/table/${(await post("tables", asked)).id}`;
  } catch (refusal) {
    toast(refusal.message);
    opening = false;
  }
  clearTimeout(slow);
}

/** Seat a bot, or say why not. A lone opponent that cannot share the table gives up its seat. */
function add(name) {
  const reason = obstacle([...table.bots, name]);
  if (!reason) {
    table.bots.push(name);
    toast(isOnScreen($("#seated")) ? "" : `${name} sits down: ${counted(seats(), "seat")}. The table is below.`);
  } else if (table.bots.length === 1 && table.bots[0] !== name) {
    toast(`${name} takes ${table.bots[0]}’s seat. ${reason}`);
    table.bots = [name];
  } else {
    toast(`${reason} Remove a bot to make room.`);
  }
  drawTable();
}

const isOnScreen = (element) => element.getBoundingClientRect().bottom < innerHeight;

function drawTable() {
  const mode = (label, watching) =>
    el("button", { type: "button", "aria-pressed": table.watching === watching, onclick: () => drawTable((table.watching = watching)) }, label);
  const seat = (name, at) =>
    el(
      "button.seated",
      { type: "button", "aria-label": `Remove ${name}`, onclick: () => drawTable(table.bots.splice(at, 1)) },
      [avatar(name), name, el("span.muted", "×")],
    );
  fill($("#modes"), mode("I play", false), mode("I watch", true));
  fill($("#seated"), !table.watching && el("span.seated", avatar(), "You"), table.bots.map(seat));
  $("#seat-count").textContent = counted(seats(), "seat");
  $("#start").textContent = seats() < 2 ? "Add a bot" : table.watching ? "Watch them play" : "Deal me in";
  const reason = obstacle(table.bots);
  drawObstacle(reason && `${reason} Remove a bot, or change the table.`);
  if (!reason && seats() > 1 && table.bots.some(isGuest)) checkGuests();
}

function drawObstacle(message) {
  fill($("#obstacle"), message).hidden = !message;
  $("#start").disabled = seats() < 2 || Boolean(message);
}

/** Only the server can tell whether a guest plays these rules. */
async function checkGuests() {
  const asked = JSON.stringify(newTable());
  const refusal = await askServer("tables/check", newTable()).catch((refused) => refused);
  if (refusal?.status === 400 && asked === JSON.stringify(newTable())) drawObstacle(refusal.message);
}

function drawSaved() {
  const remove = async (saved) => {
    if (!confirm("Delete this table and all its hands?")) return;
    try {
      await request(`tables/${saved.id}`, { method: "DELETE" });
    } catch (refusal) {
      if (refusal.status !== 404) return toast(refusal.message);
    }
    drawSaved((lobby.tables = lobby.tables.filter((each) => each !== saved)));
  };
  const row = (saved) => {
    const bots = saved.players.filter((player) => player.bot);
    const link = el(
      "a",
      { href: `/table/${saved.id}` },
      avatar(bots[0].bot),
      el(
        "span",
        el("b", [...new Set(bots.map((player) => player.bot))].join(", ")),
        el("small.muted", `${counted(saved.players.length, "seat")} · ${counted(saved.hands, "hand")}`),
      ),
      saved.watching ? el("small.muted", "watching") : el(`b.${tone(saved.winnings[0])}`, signed(saved.winnings[0])),
    );
    return el("li", link, el("button.quiet", { "aria-label": "Delete this table", onclick: () => remove(saved) }, "×"));
  };
  fill($("#saved"), el("h2", "Pick up where you left off"), el("ul", lobby.tables.map(row))).hidden = !lobby.tables.length;
}

function presetButton({ title, text, hole, bots, watching }) {
  return el("button.preset", { onclick: () => open({ bots, watching }) }, cards(hole), el("b", title), el("span", text));
}

function botButton({ name, heads_up }) {
  return el(
    "button.bot",
    { "aria-label": `Seat ${name}`, onclick: () => add(name) },
    avatar(name),
    el("span", el("b", name), heads_up && el("small.muted", " heads-up"), el("span.muted.small", blurb(name))),
  );
}

fill($("#presets"), PRESETS.map(presetButton));
fill($("#bots"), lobby.bots.toSorted((one, other) => billing(one.name) - billing(other.name)).map(botButton));
fill($("#rules"), lobby.rules.map(({ name, blinds }) => el("option", { value: name }, `${name}, ${blinds.join("/")}`)));
$("#rules").onchange = drawTable;
$("#new-table").onsubmit = (event) => {
  event.preventDefault();
  open({ ...newTable(), big_blinds: Number($("#stacks").value) });
};
addEventListener("pageshow", (event) => event.persisted && location.reload());
drawTable();
drawSaved();
