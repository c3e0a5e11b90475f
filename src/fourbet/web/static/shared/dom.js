// Building elements. Strings always become text, never markup.

export const $ = (selector) => document.querySelector(selector);

/** el("button.primary", { onclick }, "Deal"). The attributes may be left out. */
export function el(tag, ...rest) {
  return build((name) => document.createElement(name), tag, rest);
}

export function svg(tag, ...rest) {
  return build((name) => document.createElementNS("http://www.w3.org/2000/svg", name), tag, rest);
}

/** Replace an element's children. Lists are flattened, and false and null left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const drawn = new WeakMap();

/** Fill an element with `draw()`, unless it shows this `value` already. */
export function keep(element, value, draw) {
  const key = JSON.stringify(value);
  if (drawn.get(element) !== key) fill(element, draw());
  drawn.set(element, key);
}

/** An error that stays, with a button that calls `retry`. */
export function failure(message, retry) {
  return el("div.failure", el("p.notice.bad", { role: "alert" }, message), el("button", { onclick: retry }, "Try again"));
}

let toastTimer;

export function toast(message) {
  $("#toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").textContent = ""), 5000);
}

function build(create, tag, children) {
  const [name, ...classes] = tag.split(".");
  const element = create(name);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (value == null || (value === false && !key.startsWith("aria-"))) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key !== "style") element.setAttribute(key, value);
    else for (const property in value) element.style.setProperty(property, value[property]);
  }
  element.classList.add(...classes.filter(Boolean));
  return fill(element, children);
}
