// Fuzzy sets, drawn as trapezoids.
import { el, svg } from "../shared/dom.js";
import { number, signed, tone } from "../shared/format.js";
import { words } from "./part.js";

const [WIDTH, TOP, BASE] = [160, 3, 32];

/** Each plan's sets, over a dashed outline of where they began. The needle is the plan's score. */
export function planSets({ sets, scores }) {
  const charts = Object.entries(sets.plans).map(([plan, { shift, sets: own }]) =>
    chart([plan, el(`span.${tone(shift, 2)}`, signed(shift, 2))], own, [0, 1], scores[plan], shift),
  );
  return el("div.sets", charts);
}

/** While a check is free, fuzzy weighs the price of one bet. */
export function inputSets({ sets, inputs, rough }, isFree) {
  const title = (name) => (name === "pot_odds" && isFree ? "Price of one bet" : words(name));
  const charts = Object.entries(sets.inputs).map(([name, { range, sets: own }]) =>
    chart([title(name), name in inputs && !rough && el("span.muted", number(inputs[name], 2))], own, range, inputs[name]),
  );
  return el("div.sets", charts);
}

function chart(caption, sets, [low, high], needle, shift = 0) {
  const x = (value) => (WIDTH * (value - low)) / (high - low);
  const points = (corners, by = 0) =>
    corners.map((corner, at) => `${x(corner + by)},${at % 3 ? TOP : BASE}`).join(" ");
  const entries = Object.entries(sets);
  const hue = (at) => 215 - (205 * at) / Math.max(entries.length - 1, 1);
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${BASE}`, "aria-hidden": true },
    shift !== 0 && entries.map(([, corners]) => svg("polygon.began", { points: points(corners, -shift) })),
    entries.map(([name, corners], at) => svg("polygon", { points: points(corners), style: { "--hue": hue(at) } }, svg("title", name))),
    needle !== undefined && svg("line", { x1: x(needle), x2: x(needle), y1: 0, y2: BASE }),
  );
  const names = entries.map(([name], at) => el("span", { style: { "--hue": hue(at) } }, name.replaceAll("_", " ")));
  return el("figure", el("figcaption", caption), drawing, el("div.set-names", names));
}
