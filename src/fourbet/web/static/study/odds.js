// The odds calculator. The question lives in the address, so that it can be reloaded and shared.
// Only the server reads cards and ranges, and it reads them as `fourbet odds` does.
import { latestOnly } from "../shared/api.js";
import { $, el, fill } from "../shared/dom.js";
import { number, percent } from "../shared/format.js";
import { breakdown } from "./breakdown.js";
import { RangePainter } from "./painter.js";
import { cardSlots, pickBoard, pickCards } from "./picker.js";

const MAX_PLAYERS = 10;
const TYPING_MS = 350;
const EXAMPLE = ["AhQs", "77+, ATs+, KJs+, QJs, AQo+"];

const painter = new RangePainter($("#grid"));
const ask = latestOnly();
let typing;

/** One player's row, which is also the range that the painter edits. */
class Player {
  cards = []; // if the text names one hand
  #input = el("input", { placeholder: "random", autocapitalize: "off", autocomplete: "off", spellcheck: "false" });
  #output = el("output");
  #fault = el("p.notice.bad.fault", { role: "alert", hidden: true });
  #row = el("div.contender", { onfocusin: () => select(this), onclick: () => select(this) });

  constructor(text) {
    this.#input.value = text;
    this.#input.oninput = () => {
      clearTimeout(typing);
      typing = setTimeout(calculate, TYPING_MS, this);
    };
  }

  get text() {
    return this.#input.value;
  }

  set text(text) {
    this.#input.value = text;
    calculate(this);
  }

  get title() {
    return `Player ${players.indexOf(this) + 1}’s range`;
  }

  get known() {
    return takenBeside(this);
  }

  row(at) {
    const pick = async () => {
      const picked = await pickCards({ title: `Player ${at + 1}’s two cards`, taken: this.known, most: 2 });
      if (picked?.length === 2) this.text = picked.join("");
    };
    const remove = (event) => {
      event.stopPropagation();
      players.splice(at, 1);
      drawPlayers(selected === this ? players[Math.max(at - 1, 0)] : selected);
    };
    this.#input.ariaLabel = `Player ${at + 1}’s hand or range`;
    return fill(
      this.#row,
      el("span.badge", at + 1),
      this.#input,
      el("button.quiet", { "aria-label": `Pick player ${at + 1}’s cards`, onclick: pick }, "Cards"),
      players.length > 2 && el("button.quiet", { "aria-label": `Remove player ${at + 1}`, onclick: remove }, "×"),
      this.#fault,
      this.#output,
    );
  }

  showFault(message) {
    this.#input.ariaInvalid = Boolean(message);
    fill(this.#fault, message).hidden = !message;
    if (message && document.activeElement === this.#input) this.#fault.scrollIntoView({ block: "nearest" });
  }

  drawOdds(odds) {
    this.#row.classList.toggle("selected", this === selected);
    this.#row.style.setProperty("--equity", percent(odds?.equity ?? 0, 1));
    fill(this.#output, odds && [el("b", percent(odds.equity, 1)), el("small", `win ${percent(odds.win, 1)} · tie ${percent(odds.tie, 1)}`)]);
  }
}

/** The board, or the dead cards. */
class Pile {
  cards = [];

  constructor(name, text) {
    Object.assign(this, { name, text });
    this.draw();
  }

  showFault(message) {
    fill($(`#${this.name}-fault`), message).hidden = !message;
    this.draw();
  }

  draw() {
    const isBoard = this.name === "board";
    const title = isBoard ? "The board" : "Dead cards";
    const pick = async () => {
      const options = { chosen: this.cards, taken: takenBeside(this) };
      const picked = await (isBoard ? pickBoard(options) : pickCards({ ...options, title, most: 52 }));
      if (!picked) return;
      [this.cards, this.text] = [picked, picked.join("")];
      this.draw();
      calculate(this);
    };
    fill($(`#${this.name}`), cardSlots(title, this.cards, isBoard ? 5 : this.cards.length + 1, pick));
  }
}

// In an address a plus is a space, but nobody who types hand=77+ means one.
const address = new URLSearchParams(location.search.replace(/(?<=\w)\+(?=$|&|,|%2C)/gi, "%2B"));
const players = handsInAddress().map((text) => new Player(text));
const [board, dead] = ["board", "dead"].map((name) => new Pile(name, address.getAll(name).join(" ")));
const unread = [...new Set(address.keys())].filter((name) => !["hand", "board", "dead"].includes(name));
let selected = null;
let odds = null;

/** As on the command line, a lone hand plays against a random one. */
function handsInAddress() {
  const given = address.getAll("hand");
  return given.length === 1 ? [...given, ""] : given.length ? given : EXAMPLE;
}

function takenBeside(own) {
  return [...new Set([...players, board, dead].flatMap((field) => (field === own ? [] : field.cards)))];
}

/** `changed` is the field to blame for a fault that no field has by itself, such as a card that is dealt twice. */
async function calculate(changed = null) {
  const fields = [...players, board, dead];
  const question = { hands: players.map(({ text }) => text.trim() || "random"), board: board.text, dead: dead.text };
  const query = [...players.map(({ text }) => ["hand", text.trim()]), ["board", board.text], ["dead", dead.text]];
  history.replaceState(null, "", `?${new URLSearchParams(query)}`);
  $("#players").ariaBusy = true;
  $("#status").textContent = "Dealing…";
  $("#fault").hidden = true;
  let answer = null;
  try {
    const read = await ask("odds/fields", question);
    const readings = [...read.hands, read.board, read.dead];
    fields.forEach((field, at) => {
      field.cards = readings[at].cards;
      field.showFault(readings[at].error);
    });
    painter.edit(selected);
    if (!readings.some(({ error }) => error)) answer = await ask("odds", question);
  } catch ({ message, status }) {
    const retry = status !== 400 && el("button.quiet", { onclick: () => calculate(changed) }, "Try again");
    if (fields.includes(changed) && !retry) changed.showFault(message);
    else fill($("#fault"), message, " ", retry).hidden = false;
  }
  odds = answer;
  $("#players").ariaBusy = false;
  $("#status").textContent = !odds ? "" : odds.exact ? "Exact: every deal was counted." : sampling(odds);
  drawOdds();
}

function sampling({ samples, players }) {
  return `From ${number(samples)} deals, to within ${percent(Math.max(...players.map((player) => player.ci95)), 2)}.`;
}

function drawOdds() {
  players.forEach((player, at) => player.drawOdds(odds?.players[at]));
  const at = players.indexOf(selected);
  const chosen = odds?.players[at];
  fill($("#breakdown"), chosen && [el("h2", `How player ${at + 1} wins and loses`), breakdown(chosen.breakdown)]).hidden = !chosen;
}

function select(player) {
  if (player === selected) return;
  selected = player;
  painter.edit(selected);
  drawOdds();
}

function drawPlayers(toSelect) {
  [selected, odds] = [toSelect, null];
  fill($("#players"), players.map((player, at) => player.row(at)));
  $("#add").disabled = players.length >= MAX_PLAYERS;
  painter.edit(selected);
  drawOdds();
  calculate();
}

$("#add").onclick = () => drawPlayers(players[players.push(new Player("")) - 1]);
fill($("#unread"), `This page reads only hand, board and dead from its address. It left out: ${unread.join(", ")}.`).hidden = !unread.length;
drawPlayers(players[1]);
