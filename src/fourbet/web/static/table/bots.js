// How the bots are introduced. One that is not listed here is a guest.
import { el } from "../shared/dom.js";

const BOTS = {
  champion: [42, "♛", "The strongest. It plays what it has solved, and searches as it goes."],
  shark: [200, "S", "Learns your leaks, and leans on them."],
  blueprint: [222, "B", "A balanced strategy, learned by self-play."],
  lookahead: [172, "L", "Searches a few moves ahead, and weighs where they lead."],
  fuzzy: [285, "F", "Picks a plan by fuzzy rules: a bluff, a slow play, a check-raise."],
  ring: [140, "R", "An evolved player for full tables. It reads your range."],
  "ring-aggressive": [8, "A", "The same player, quicker to raise."],
  "ring-timid": [90, "T", "The same player, slower to put chips in."],
  rock: [30, "■", "Waits for good cards, and gives up without them."],
  novice: [110, "N", "Limps with too many hands, and seldom raises."],
  maniac: [350, "M", "Plays most hands, and raises with too many of them."],
  station: [190, "C", "A calling station: sees most flops, and calls down with anything."],
  equity: [325, "E", "Plays its cards against the pot odds, and ignores your betting."],
  random: [255, "?", "Acts at random."],
  raise: [22, "↑", "Raises whenever it can."],
  call: [185, "=", "Always checks or calls."],
  fold: [235, "↓", "Folds to any bet."],
};

const introduction = (bot) =>
  Object.hasOwn(BOTS, bot) ? BOTS[bot] : [60, bot.split(/[\\/]/).at(-1).charAt(0).toUpperCase(), "A guest at this server."];

export const blurb = (bot) => introduction(bot)[2];

export const isGuest = (bot) => !Object.hasOwn(BOTS, bot);

/** Guests first, then the strongest. */
export const billing = (bot) => Object.keys(BOTS).indexOf(bot);

/** A bot's badge, or without a bot the person's. */
export function avatar(bot) {
  if (!bot) return el("span.avatar.person", { "aria-hidden": true }, "♠");
  const [hue, mark] = introduction(bot);
  return el("span.avatar", { "aria-hidden": true, style: { "--hue": hue } }, mark);
}
