// Draws one scene of a hand on the table. What has not changed is left alone, and so stays still.
import { card } from "../shared/cards.js";
import { chips } from "../shared/chips.js";
import { el, fill, keep } from "../shared/dom.js";
import { capitalised, number } from "../shared/format.js";
import { avatar } from "./bots.js";

// Clockwise from the person's seat, by the number of seats. A minus mirrors a place to the right.
const PLACES = {
  2: "near far",
  3: "near high -high",
  4: "near side far -side",
  5: "near low corner -corner -low",
  6: "near low high far -high -low",
  7: "near beside side corner -corner -side -beside",
  8: "near beside side corner far -corner -side -beside",
  9: "near beside low high corner -corner -high -low -beside",
  10: "near beside low high corner far -corner -high -low -beside",
};
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

/** The person, and then players who are known only by their names. */
export const namedPlayers = (names) => names.map((name, at) => ({ name, bot: at > 0 && name }));

export class Felt {
  #pots = el("div.pots");
  #total = el("div.total");
  #board = Array.from({ length: 5 }, () => el("span.slot"));
  #last = null;

  constructor(root, players) {
    const places = PLACES[players.length].split(" ");
    this.root = root;
    this.seats = players.map((player, at) => new Seat(player, places[at]));
    root.classList.toggle("crowded", players.length > 6);
    fill(
      root,
      el("div.cloth"),
      el("div.middle", el("div.pot", this.#total, this.#pots), el("div.board.cards", this.#board)),
      this.seats.map((seat) => seat.element),
    );
  }

  draw(hand, scene) {
    if (this.#last?.number === hand.number) this.#moveChips(this.#last.scene, scene);
    this.#last = { number: hand.number, scene };
    const payouts = payoutsUpTo(hand, scene);
    const best = payouts.flatMap((payout) => payout.best);
    const mark = (code) => (best.length ? (best.includes(code) ? "best" : "dim") : "");
    const swept = sum(scene.pots);
    const total = swept + sum(scene.players.map((player) => player.bet));
    this.root.dataset.kind = scene.kind;
    keep(this.#total, total, () => total > 0 && ["Pot ", el("b", number(total))]);
    keep(this.#pots, swept, () => swept > 0 && chips(swept));
    this.#board.forEach((slot, at) => drawCard(slot, hand, scene.board[at], mark));
    this.seats.forEach((seat, at) => seat.draw(hand, scene, at, mark, sum(payouts.map(({ won }) => won[at]))));
  }

  /** Bets slide into the pot, and the pot slides to whoever won it. */
  #moveChips(before, after) {
    if (STILL.matches) return;
    const [pot, frame] = [centreOf(this.#pots), this.root.getBoundingClientRect()];
    const place = ([x, y]) => ({ left: `${x - frame.x}px`, top: `${y - frame.y}px` });
    this.seats.forEach((seat, at) => {
      const [was, is] = [before.players[at].bet, after.players[at].bet];
      if (!was || is) return;
      const flying = this.root.appendChild(el("span.flying", chips(was)));
      const path = [place(centreOf(seat.bet)), { ...place(pot), opacity: 0.2 }];
      flying.animate(path, { duration: 320, easing: "ease-in" }).onfinish = () => flying.remove();
    });
    after.won?.forEach((amount, at) => {
      const [x, y] = centreOf(this.seats[at].bet);
      const from = { transform: `translate(${pot[0] - x}px, ${pot[1] - y}px)` };
      if (amount) this.seats[at].bet.animate([from, { transform: "none" }], { duration: 600, easing: "ease-in-out" });
    });
  }
}

class Seat {
  bet = el("div.bet");
  #hole = [el("span"), el("span")];
  #stack = el("span.stack-size");
  #note = el("div.note");
  #button = el("div.dealer", { role: "img", "aria-label": "the dealer button" }, "D");

  constructor({ name, bot }, place) {
    this.isPerson = !bot;
    const plate = el("div.plate", avatar(bot), el("span.who", el(name.length > 14 ? "span.name.long" : "span.name", { title: name }, el("bdi", name)), this.#stack));
    this.element = el(
      `div.player.${place.replace("-", "mirrored.")}`,
      { role: "group", "aria-label": name },
      el("div.seat", el("div.hole", this.#hole), plate, this.#note),
      this.bet,
      this.#button,
    );
  }

  draw(hand, scene, at, mark, won) {
    const { stack, bet, folded, note, cards } = scene.players[at];
    const states = { folded, acting: scene.turn === at, winner: won > 0, open: cards.length > 0 };
    for (const [state, holds] of Object.entries(states)) this.element.classList.toggle(state, holds);
    const hidden = folded ? undefined : null;
    this.#hole.forEach((slot, place) => drawCard(slot, hand, cards[place] ?? hidden, mark));
    this.#stack.textContent = stack === null ? "" : number(stack);
    this.#button.hidden = hand.button !== at;
    const holding = this.isPerson && !folded ? capitalised(scene.holding.split(",")[0]) : "";
    const said = (scene.turn === at && holding) || note || holding;
    keep(this.#note, said, () => said && el("span", { "data-verb": said.split(" ")[0] }, said));
    keep(this.bet, bet + won, () => bet + won > 0 && chips(bet + won));
  }
}

/** The scenes that have paid a pot so far. An earlier pot's winner stays marked while the next is paid. */
const payoutsUpTo = (hand, scene) => hand.scenes.slice(0, hand.scenes.indexOf(scene) + 1).filter(({ won }) => won);

const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);

/** A code of null is a card's back, and undefined is no card. */
function drawCard(slot, hand, code, mark) {
  keep(slot, [hand.number, String(code)], () => code !== undefined && card(code));
  for (const kind of ["best", "dim"]) slot.firstChild?.classList.toggle(kind, mark(code) === kind);
}

function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}
