// What the ladder's pages share.
import { el, fill, svg, toast } from "../shared/dom.js";
import { capitalised, counted, number, percent, signed } from "../shared/format.js";

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];

export const teamName = (side) => side.team ?? "The baseline";
export const linkTo = (match) => `/ladder/matches/${match}`;

export function ago(seconds) {
  const elapsed = Date.now() / 1000 - seconds;
  const [unit, length] = UNITS.find(([, each]) => elapsed >= each) ?? [];
  if (!unit) return "just now";
  return new Intl.RelativeTimeFormat("en").format(-Math.floor(elapsed / length), unit);
}

/** In the reader's own time zone, which it names. */
export function dateAndTime(seconds) {
  const parts = { weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" };
  return new Date(1000 * seconds).toLocaleString("en", parts);
}

/** A team's initials, on a colour of its own. */
export function crest(side) {
  if (!side.team) return el("span.crest.baseline", { "aria-hidden": true }, "♣");
  const hash = [...side.team].reduce((sum, letter) => (sum * 131 + letter.codePointAt(0)) % 99991, 7);
  const hue = 180 + (hash % 230); // not green, which the felt would hide
  const initials = (side.team.match(/\d{1,2}\b|(?<![\p{L}\d])[\p{L}\d]/gu) ?? [...side.team]).slice(0, 2).join("");
  return el("span.crest", { "aria-hidden": true, style: { "--hue": hue } }, initials.toUpperCase());
}

export function flag() {
  return svg(
    "svg.flag",
    { viewBox: "0 0 64 64", "aria-hidden": true },
    svg("path.cloth", { d: "M14 11c14-8 24 8 44 0l-7 13 7 13c-20 8-30-8-44 0z" }),
    svg("path.pole", { d: "M13 8v52" }),
    svg("circle", { cx: 13, cy: 5, r: 3.4 }),
  );
}

/** A match's state as a key, with `lost` told apart from `close`. */
export function outcome({ state, result }) {
  const isBehind = result?.ci95 != null && result.mbb_per_hand + result.ci95 < 0;
  return state === "lost" && !isBehind ? "close" : state;
}

const LABELS = {
  queued: "Waiting",
  playing: "Playing",
  won: "Took the flag",
  lost: "Lost",
  close: "Too close",
  refused: "Did not start",
  failed: "Not played",
  cancelled: "Cancelled",
};

export const badge = (match) => el(`span.badge.${outcome(match)}`, LABELS[outcome(match)]);
export const figure = ({ mbb_per_hand, ci95 }) => `${signed(mbb_per_hand)} ± ${ci95 == null ? "∞" : number(ci95)}`;

/** The interval as a bar, on a scale with zero in the middle. */
export function interval(match) {
  const { mbb_per_hand: mean, ci95 } = match.result;
  const reach = ci95 ?? Math.abs(mean) + 1;
  const place = (value) => percent(0.5 + (0.46 * value) / (Math.abs(mean) + reach || 1), 1);
  const style = { "--low": place(mean - reach), "--mean": place(mean), "--high": place(mean + reach) };
  return el(`span.interval.${outcome(match)}`, { style, "aria-hidden": true }, el("i"), el("b"));
}

export function progress(share) {
  const now = Math.round(100 * share);
  return el("span.progress", { role: "progressbar", "aria-valuenow": now, style: { "--share": `${now}%` } });
}

/** How far a final has come. */
export function finalLine({ state, entrants, played, pairings, started }) {
  if (state === "playing") return [el("span.muted", `${number(played)} of ${counted(pairings, "pairing")} played`), progress(played / (pairings || 1))];
  return el("span.muted", state === "finished" ? `Finished: ${counted(entrants, "team")}, with their bots of ${dateAndTime(started)}` : "The teacher cancelled it.");
}

export function fault({ kind, where, detail }) {
  const title = `${kind === "timeout" ? "a time-out" : "an error"} ${where}`;
  return el("div.fault", el("b.bad", capitalised(title)), el("pre", { tabindex: 0 }, detail));
}

export const complaint = (text) => el("p.notice.bad", { role: "alert" }, text);
export const news = (...parts) => el("p.notice", { role: "status" }, parts);

/** A handler that runs `work` once, however often it is clicked meanwhile, and shows any refusal. */
export function action(work, refuse = toast) {
  let isBusy = false;
  return async (event) => {
    event?.preventDefault();
    if (isBusy || event?.detail > 1) return;
    isBusy = true;
    try {
      await work(event);
    } catch (refusal) {
      if (refusal.status === undefined) throw refusal;
      refuse(refusal.message);
    } finally {
      isBusy = false;
    }
  };
}

/** Buttons of which one is pressed, at first the first. `choose` gets the pressed one's label. */
export function tabs(labels, choose) {
  const bar = el("div.tabs");
  const press = (chosen) => {
    for (const button of bar.children) button.setAttribute("aria-pressed", button.textContent === chosen);
    choose(chosen);
  };
  return fill(bar, labels.map((label, place) => el("button", { "aria-pressed": place === 0, onclick: () => press(label) }, label)));
}

/** Without a byte order mark, Excel misreads names with accents. */
export function downloadCsv(name, text) {
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
