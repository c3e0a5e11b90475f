// The page of one table. Any change redraws its parts, each of which skips what it shows already.
import { Mind } from "../mind/mind.js";
import { loadPage, request } from "../shared/api.js";
import { $, el, fill, keep } from "../shared/dom.js";
import { number, signed, tone } from "../shared/format.js";
import { Coach, hintText } from "./coach.js";
import { Controls } from "./controls.js";
import { Felt } from "./felt.js";
import { Game } from "./game.js";
import { drawNotices } from "./notices.js";
import { Results } from "./results.js";

const [table, previousHand] = await loadPage(async () => {
  const path = `tables/${location.pathname.split("/")[2]}`;
  const state = await request(path);
  const { number, over } = state.hand;
  return [state, number > 1 && !over ? await request(`${path}/hands/${number - 1}`) : null];
});
const game = new Game(table, draw);
const felt = new Felt($("#felt"), table.players);
const mind = new Mind($("#mind"), table);
const coach = new Coach($("#coach"), game, (scroll = true) => openTab("coach", scroll));
const results = new Results($("#results"), game);
const controls = new Controls($("#controls"), game, coach);
const TABS = { mind: "Mind", ...(!table.watching && { coach: "Coach" }), results: "Results" };

let tab = "mind";
let lastFinished = previousHand; // the latest hand that has been shown to its end

function draw() {
  const { hand, scene } = game.shown;
  const live = game.live.hand;
  const isFinished = live.over && game.live.at === live.scenes.length - 1;
  if (isFinished) lastFinished = live;
  const studied = game.replay?.hand ?? lastFinished;

  felt.draw(hand, scene);
  $("#felt").ariaBusy = game.busy;
  drawHeading(hand, live.winnings[0] + (isFinished ? live.net[0] : 0));
  drawNotices($("#notices"), table.players, hand, scene);
  $("#commentary").textContent = coach.hintNow && !game.busy ? hintText(coach.hintNow) : commentary(hand, scene);
  $("#commentary").className = scene.kind;
  controls.draw();

  if (table.watching || game.replay) mind.draw(hand, scene.decided);
  else mind.draw(studied, studied?.decisions.length);
  if (tab === "coach") coach.draw(studied);
  if (tab === "results") results.draw(live.number - !isFinished);
}

/** With several pots, the last one paid is not the whole story. The notices list them all. */
function commentary(hand, scene) {
  if (scene.awards.length < 2 || scene.pots.length) return scene.text;
  const yours = hand.scenes.reduce((total, { won }) => total + (won?.[0] ?? 0), 0);
  const count = scene.awards.filter(({ players }) => players.includes(0)).length;
  if (table.watching || !yours) return "Every pot is paid.";
  return `You win ${number(yours)}, from ${count} of the ${scene.awards.length} pots.`;
}

function drawHeading(hand, winnings) {
  const [whose, chips] = game.replay ? ["You in this hand ", hand.net[0]] : ["Net ", winnings];
  const title = `${game.replay ? "Replay of hand" : "Hand"} ${hand.number}`;
  keep($("#heading"), [title, chips], () => [
    el("h1", title),
    !game.replay && el("span.muted", `${table.rules === "standard" ? "Blinds" : table.rules} ${table.blinds.join("/")}`),
    !table.watching && el("span.muted", whose, el(`b.${tone(chips)}`, signed(chips))),
  ]);
}

function openTab(name, scroll = false) {
  tab = name;
  for (const button of $("#tabs").children) {
    button.ariaPressed = button.value === name;
    $(`#${button.value}`).hidden = button.value !== name;
  }
  draw();
  if (scroll && $("aside").offsetLeft === 0) $("aside").scrollIntoView({ behavior: "smooth" });
}

function setPace() {
  game.pace = Number((localStorage.pace = $("#pace").value));
  $("#pace").blur(); // or it would take the keys of the game
}

fill($("#tabs"), Object.entries(TABS).map(([value, label]) => el("button", { value, onclick: () => openTab(value, true) }, label)));
$("#pace").value = localStorage.pace ?? 1;
$("#pace").onchange = setPace;
setPace();
addEventListener("focus", () => game.refresh());
if (table.revision === 0) game.begin();
openTab(tab);
