// Choosing cards from a deck that is laid out in a dialog.
import { RANKS, SUITS, card, inlineCards } from "../shared/cards.js";
import { el, fill } from "../shared/dom.js";

const BOARD_PLACES = ["flop", "flop", "flop", "turn", "river"];

/** A board, in which a card that is taken off leaves a gap for the next, so that the others keep their streets. */
export const pickBoard = (options) => pickCards({ title: "The board", most: BOARD_PLACES.length, places: BOARD_PLACES, ...options });

/**
 * Resolves to the cards chosen, in order, or to null if the dialog is dismissed. It closes by itself
 * at `enough` cards. `places` names each place, where their order matters.
 */
export function pickCards({ title, chosen = [], taken = [], most, enough = most, places = null }) {
  const picked = [...chosen]; // null is a gap
  const [deck, row, advice] = [el("div.deck"), el("div.places"), el("span.muted.small", { role: "status" })];
  const done = () => dialog.close(picked.includes(null) ? "" : "done");
  const doneButton = el("button.primary", { onclick: done, autofocus: true }, "Done");
  const toggle = (code) => {
    if (picked.includes(code)) {
      picked.splice(picked.indexOf(code), 1, ...(places ? [null] : []));
      while (picked.at(-1) === null) picked.pop();
    } else {
      const at = picked.includes(null) ? picked.indexOf(null) : picked.length;
      if (at >= most) return void (advice.textContent = "Take a card off first.");
      picked[at] = code;
      if (picked.length === enough && !picked.includes(null)) done();
    }
    mark();
  };
  const place = (name, at) => {
    const code = picked[at];
    const face = code ? el("button", { "aria-label": `Take off card ${at + 1}`, onclick: () => toggle(code) }, card(code)) : el("span.vacant");
    return el("div", face, el("small.muted", name));
  };
  const mark = () => {
    for (const button of deck.children) button.ariaPressed = picked.includes(button.value);
    const gap = picked.indexOf(null);
    doneButton.disabled = gap >= 0;
    advice.textContent = gap < 0 ? "" : `Choose a ${places[gap]} card.`;
    fill(row, places?.map(place));
  };
  const codes = Object.keys(SUITS).flatMap((suit) => [...RANKS].map((rank) => rank + suit));
  const choice = (code) =>
    el("button", { value: code, "aria-label": code, disabled: taken.includes(code), onclick: () => toggle(code) }, inlineCards([code]));
  const dialog = el(
    "dialog.picker",
    { "aria-label": title, onclick: ({ target }) => target === dialog && done() },
    el(
      "div.stack",
      el("div.row.spread", el("h2", title), row),
      fill(deck, codes.map(choice)),
      el("div.row.spread", el("button", { onclick: () => mark(picked.splice(0)) }, "Clear"), advice, doneButton),
    ),
  );
  mark();
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue ? picked : null);
    };
  });
}

/** A row of cards and empty places, which is a button. Those from `inPlay` on are dimmed. */
export function cardSlots(label, codes, places, onclick, inPlay = places) {
  const slot = (_, at) => (codes[at] ? card(codes[at], at < inPlay ? "" : "dim") : el("span.vacant", "+"));
  return el("button.slots", { "aria-label": label, onclick }, Array.from({ length: places }, slot));
}
