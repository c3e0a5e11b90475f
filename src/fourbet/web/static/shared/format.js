// Numbers as people read them.

export function number(value, digits = 0) {
  const places = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return value.toLocaleString("en", { ...places, signDisplay: "negative" }).replace("-", "−");
}

export function signed(value, digits = 0) {
  return (Number(value.toFixed(digits)) > 0 ? "+" : "") + number(value, digits);
}

export const percent = (share, digits = 0) => `${number(100 * share, digits)}%`;

/** A percentage that does not round a long shot to 0%, or a likelihood to 100%. */
export const chance = (share) => (share > 0 && share < 0.005 ? "<1%" : share < 1 && share >= 0.995 ? ">99%" : percent(share));

/** The tenth that a share lies in, such as 40–50%. */
export function tenth(share) {
  const low = 10 * Math.min(Math.floor(10 * share), 9);
  return share ? `${low}–${low + 10}%` : "0%";
}

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** The class that colours a gain or a loss, as it reads to so many digits. */
export const tone = (value, digits = 0) => ["bad", "muted", "good"][Math.sign(value.toFixed(digits)) + 1];
