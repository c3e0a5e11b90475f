// Five-card showdown. The server holds the game; this browser keeps only its key.
import { loadPage, post, request } from "../shared/api.js";
import { cards } from "../shared/cards.js";
import { chips } from "../shared/chips.js";
import { $, el, fill, toast } from "../shared/dom.js";
import { capitalised, counted, number, percent, signed, tone } from "../shared/format.js";

const KEY = "fourbet-five-card";
const UNSEEN = "fourbet-five-card-unseen"; // the hand of a bet whose showdown has not been shown
const SHARES = { Least: 0, "¼": 0.25, "½": 0.5, "All in": 1 };
const DOUBLE_TAP_MS = 500;

let game;
let isBusy = false;
let settling;

function chosenGame() {
  const setup = new FormData($("#setup"));
  return { bot: setup.get("bot"), money: Number(setup.get("money")) };
}

/** Chips only change hands, so each player began with half of them. */
const sameGame = () => ({ bot: game.bot, money: (game.money.you + game.money.bot) / 2 });
const unseenMark = (hand) => `${game.id} ${hand}`;

async function start(asked) {
  game = await post("five-card", asked);
  localStorage.setItem(KEY, game.id);
  setBet(1);
  showDeal();
}

async function resume() {
  try {
    game = await request(`five-card/${localStorage.getItem(KEY) ?? "none"}`);
  } catch (refusal) {
    if (refusal.status === 404) return start(chosenGame());
    throw refusal;
  }
  for (const [name, value] of Object.entries(sameGame())) $("#setup").elements[name].value = value;
  if (game.you && localStorage.getItem(UNSEEN) !== unseenMark(game.hand - 1)) showDeal();
  else showResult();
}

async function placeBet() {
  const { id, hand } = game;
  const bet = Number($("#amount").value);
  const isSecondTry = localStorage.getItem(UNSEEN) === unseenMark(hand);
  localStorage.setItem(UNSEEN, unseenMark(hand));
  try {
    game = await post(`five-card/${id}/bets`, { hand, bet });
    toast("");
  } catch (refusal) {
    if (refusal.status !== 409) throw refusal;
    game = await request(`five-card/${id}`);
    const [latest] = game.recent;
    if (!isSecondTry || latest.hand !== hand) toast("That hand was played in another tab.");
    else toast(latest.you.bet === bet ? "" : `Your first bet, of ${number(latest.you.bet)}, had already been played.`);
  }
  showResult();
}

function showDeal() {
  showHand("bot", null, "");
  showHand("you", game.you, "fresh");
  fill($("#middle"), `Hand ${number(game.hand)}. How much will you risk on it?`);
  $("#slider").max = $("#amount").max = game.money.you;
  setBet(Number($("#amount").value));
  showControl("#betting", "#bet");
}

function showResult() {
  localStorage.removeItem(UNSEEN);
  const { you, bot, won } = game.recent[0];
  const mark = (gain) => (gain > 0 ? "winning" : gain < 0 ? "beaten" : "");
  showHand("bot", bot, `fresh ${mark(-won)}`);
  showHand("you", you, mark(won));
  const stake = (who, side) => el("span.stake", who, chips(side.bet));
  const verdict = el(won > 0 ? "strong.won" : "strong", headline(won));
  fill($("#middle"), stake("Your bet", you), verdict, stake("Its bet", bot));
  $("#onward").textContent = game.you ? "Next hand" : "Play again";
  showControl("#onward", "#onward");
}

function headline(won) {
  if (!game.money.you) return "You are broke";
  if (!game.money.bot) return `${game.bot} is broke after ${counted(game.hand - 1, "hand")}!`;
  return won ? `You ${won > 0 ? "win" : "lose"} ${number(Math.abs(won))}` : "A tie: bets go back";
}

function showHand(who, hand, marks) {
  $(`#${who}`).className = `hand ${marks}`;
  fill(
    $(`#${who}`),
    el("div.purse", el("b", who === "you" ? "You" : game.bot), chips(game.money[who])),
    cards(hand?.cards ?? Array(5).fill(null)),
    el("div.worth", hand && [
      el("b", capitalised(hand.name)),
      el("span", `Score ${number(hand.score)}`),
      el("span.gauge", { style: { "--share": percent(hand.score / game.top_score) } }),
    ]),
  );
}

/** The controls take turns in one place, so for a moment they let the rest of a double tap go by. */
function showControl(control, button) {
  for (const each of ["#betting", "#onward"]) $(each).hidden = each !== control;
  $(button).focus({ preventScroll: true });
  $("#controls").classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => $("#controls").classList.remove("settling"), DOUBLE_TAP_MS);
  showRecent();
}

function showRecent() {
  const row = ({ hand, you, bot, won }) =>
    el(
      "tr",
      el("td.muted", number(hand)),
      el("td.figure", { title: you.name }, number(you.score)),
      el("td.figure", { title: bot.name }, number(bot.score)),
      el(`td.figure.${tone(won)}`, signed(won)),
    );
  const heads = ["Your score", "Its score", "Chips"].map((head) => el("th.figure", head));
  fill(
    $("#recent"),
    game.recent.length
      ? el("table", el("tr", el("th", "Hand"), heads), game.recent.map(row))
      : el("p.muted.small", `None yet. Scores run from 1 to ${number(game.top_score)}, and the higher wins.`),
  );
}

function setBet(amount) {
  const bet = Math.max(1, Math.min(Math.round(amount) || 1, game.money.you));
  $("#slider").value = $("#amount").value = bet;
  $("#bet").textContent = `Bet ${number(bet)}`;
}

/** A listener that takes one step at a time, and tells of a refusal. */
const guarded = (act) => async (event) => {
  event.preventDefault();
  if (isBusy) return;
  $("#controls").ariaBusy = isBusy = true;
  try {
    await act();
  } catch (refusal) {
    toast(refusal.message);
  }
  $("#controls").ariaBusy = isBusy = false;
};

// The focus moves on to each new button, which a key that is held down would press in its turn.
addEventListener("keydown", (event) => {
  if (event.repeat && ["Enter", " "].includes(event.key) && event.target.matches("button, input")) event.preventDefault();
});
const share = ([label, part]) =>
  el("button", { type: "button", onclick: () => setBet(part * game.money.you) }, label);
fill($("#shares"), Object.entries(SHARES).map(share));
$("#slider").addEventListener("input", () => setBet(Number($("#slider").value)));
$("#amount").addEventListener("input", () => {
  if ($("#amount").validity.valid) setBet(Number($("#amount").value));
  else $("#bet").textContent = "Bet";
});
$("#betting").addEventListener("submit", guarded(placeBet));
$("#setup").addEventListener("submit", guarded(() => start(chosenGame()).then(() => scrollTo(0, 0))));
$("#onward").addEventListener("click", guarded(() => (game.you ? showDeal() : start(sameGame()))));
await loadPage(resume);
