// Buttons that a key presses too.
import { el } from "../shared/dom.js";

const KEY_NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };
const KEY_ALIASES = { k: "c", b: "r", n: " " };

export const ACTION_NAMES = { f: "fold", c: "call", r: "raise" };

export function button(kind, label, key, act) {
  // The second click of a double click may land on a button that has only just appeared.
  const onclick = ({ detail }) => (detail < 2 || kind.includes("repeats")) && act();
  const name = key && (KEY_NAMES[key] ?? key.toUpperCase());
  const cap = key && !kind.includes("bare") && el("kbd", { "aria-hidden": true }, name);
  return el(`button.${kind}`, { onclick, "data-key": key, "aria-keyshortcuts": key === " " ? name : key }, el("span", label), cap);
}

/** Let the keys press the buttons that are in `root`. */
export function listenForKeys(root) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const typed = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const key = KEY_ALIASES[typed] ?? typed;
    const isFieldKey = typed in KEY_NAMES && typed !== "Escape" && event.target.matches("input, select");
    if (isFieldKey || (typed === " " && event.target.matches("aside :focus-visible"))) return;
    const target = root.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (target || typed === " ") event.preventDefault();
    if (!event.repeat || key.startsWith("Arrow")) target?.click();
  });
}
