// Running winnings, as they fell and with something taken out: the luck of the cards, or the mistakes.
import { legend } from "../shared/bars.js";
import { el, svg } from "../shared/dom.js";
import { number } from "../shared/format.js";

const [WIDTH, HEIGHT] = [360, 180];
const [LEFT, RIGHT, TOP, BOTTOM] = [42, 342, 8, 160];

/** `won` and `adjusted` are running totals, from zero before the first hand. */
export function graph(won, adjusted, names = ["Chips won", "With luck taken out"]) {
  const all = [...won, ...adjusted];
  const [least, most] = [all.reduce((a, b) => Math.min(a, b)), all.reduce((a, b) => Math.max(a, b))];
  const step = roundStep((most - least || 10) / 4);
  const [low, high] = [Math.floor(least / step) * step, Math.max(Math.ceil(most / step), 1) * step];
  const hands = won.length - 1;
  const x = (hand) => LEFT + ((RIGHT - LEFT) * hand) / hands;
  const y = (chips) => BOTTOM - ((BOTTOM - TOP) * (chips - low)) / (high - low);
  const points = (totals) => totals.map((chips, hand) => `${x(hand).toFixed(1)},${y(chips).toFixed(1)}`).join(" ");
  const level = (chips) => [
    svg(chips ? "line" : "line.zero", { x1: LEFT, x2: RIGHT, y1: y(chips), y2: y(chips) }),
    svg("text", { x: LEFT - 6, y: y(chips) + 3.5, "text-anchor": "end" }, number(chips)),
  ];
  const chart = svg(
    "svg.graph",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Winnings by hand" },
    ticks(low, high, step).map(level),
    ticks(0, hands, roundStep(hands / 6)).map((hand) => svg("text", { x: x(hand), y: HEIGHT - 4, "text-anchor": "middle" }, number(hand))),
    svg("polygon", { points: `${points(won)} ${RIGHT},${y(0)}` }),
    svg("polyline.adjusted", { points: points(adjusted) }),
    svg("polyline.won", { points: points(won) }),
  );
  return el("div", chart, legend([["var(--good)", names[0]], ["var(--gold)", names[1]]]));
}

function roundStep(rough) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(rough)));
  return power * [1, 2, 5, 10].find((times) => times * power >= rough);
}

function ticks(first, last, step) {
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, at) => first + at * step);
}

export function runningTotals(amounts) {
  let total = 0;
  return [0, ...amounts.map((amount) => (total += amount))];
}
