// What must stay on screen for longer than one scene: who bought back in, and each pot with its winner.
import { el, keep } from "../shared/dom.js";
import { number } from "../shared/format.js";

const AND = new Intl.ListFormat("en");

export function drawNotices(root, players, hand, scene) {
  const pots = [...scene.pots.map((chips) => ({ chips })), ...scene.awards];
  keep(root, [hand.rebuys, pots.length > 1 && pots], () => [
    hand.rebuys.some(Boolean) && rebuys(players, hand.rebuys),
    pots.length > 1 && el("ul.pot-list", pots.map((pot, at) => potLine(players, pot, potName(at, pots.length)))),
  ]);
}

function rebuys(players, amounts) {
  const buyers = amounts.flatMap((chips, at) => (chips ? el("span", `${players[at].name} `, el("b", number(chips))) : []));
  return el("p.rebuys", el("span.muted", "Bought back in:"), buyers);
}

const potName = (at, count) => (at === 0 ? "Main pot" : count > 2 ? `Side pot ${at}` : "Side pot");

function potLine(players, { chips, players: winners, hand }, name) {
  const names = winners?.map((at) => players[at].name);
  return el(
    "li",
    el("span.muted", `${name}: `),
    el("b", number(chips)),
    winners && [winners.length > 1 ? " split by " : " to ", el("b.taker", AND.format(names)), el("span.made.muted", ` (${hand})`)],
  );
}
