// Who is signed in. The token stays in this browser, and goes with each request as a header.
//
// All tabs share one token, and the next person may use the same browser. So whatever a page
// draws belongs to one Session, which asks only with its own token and falls silent once another
// has taken its place.
import { $, fill, keep, toast } from "../shared/dom.js";
import { complaint, news } from "./parts.js";

const KEY = "fourbet-ladder-token";
const POLL_MS = 2000;
const PATIENCE_MS = 30_000;
const NO_ANSWER = "The ladder's server cannot be reached.";
const never = () => new Promise(() => {});
const stored = () => localStorage.getItem(KEY) ?? "";

class Session {
  constructor(token) {
    this.token = token;
  }

  /** The answer of /api/ladder/PATH. `json` is a body to send; the other options are those of fetch. */
  async ask(path, options = {}) {
    if (this.#isOver()) {
      if (options.method) toast("Nothing was sent, because who is signed in has changed.");
      return never();
    }
    const answer = call(this.token, path, options);
    await Promise.allSettled([answer]);
    return this.#isOver() ? never() : answer;
  }

  /** The team or the teacher, or null. Only the server's own word that a token is dead signs out. */
  async whoAmI() {
    try {
      return this.token ? await this.ask("/me") : null;
    } catch (refusal) {
      if (refusal.status !== 401) throw refusal;
      signOut(complaint("Your token has stopped working, so you are signed out. Teams get a new one from the teacher, and the teacher from the server's terminal."));
      return never();
    }
  }

  #isOver() {
    noticeOtherTabs();
    return this !== current;
  }
}

let current = new Session(stored());
let firstNote = null;
let draw = (session, note) => (firstNote = note); // until the page is ready

/** Call `redraw(session, note)` now, and whenever someone signs in or out, in any tab. */
export function onSession(redraw) {
  draw = redraw;
  draw(current, firstNote);
}

function begin(token, note = null) {
  current = new Session(token);
  draw(current, note);
}

function noticeOtherTabs() {
  if (stored() !== current.token) begin(stored(), news(`Someone signed ${stored() ? "in" : "out"} in another tab.`));
}

/** Sign in with a token or a link, if the server knows it. A refusal changes nothing. */
export async function signIn(text) {
  const token = text.replace(/^.*#token=/, "").replace(/[^!-~]/g, ""); // all that a header holds
  await call(token, "/me");
  localStorage.setItem(KEY, token);
  begin(token);
}

export function signOut(note) {
  localStorage.removeItem(KEY);
  begin("", note);
}

export const linkFor = (token) => `${location.origin}/ladder#token=${token}`;

/** Sign in if the address holds a token, and take it out of the address. */
export async function followLink() {
  const link = location.hash;
  if (!link.startsWith("#token=")) return;
  history.replaceState(null, "", location.pathname);
  await signIn(link).catch(({ status }) => {
    const cause = status === 401 ? "That sign-in link no longer works. Ask your teacher for a new one." : `${NO_ANSWER} Open the sign-in link again later.`;
    begin(stored(), complaint(stored() ? `${cause} Whoever was signed in here still is.` : cause));
  });
}

/** Call `refresh` now and again while the page is in view, until it returns false. */
export async function keepFresh(refresh) {
  let isWanted = true;
  let trouble = null;
  try {
    isWanted = document.hidden || (await refresh()) !== false;
  } catch (refusal) {
    if (refusal.status === undefined) throw refusal;
    trouble = `${refusal.message} ${current.token ? "You are still signed in, and this" : "This"} page keeps trying.`;
  }
  keep($("#connection"), trouble, () => trouble && complaint(trouble));
  if (isWanted) setTimeout(keepFresh, POLL_MS, refresh);
}

/** A refusal is an Error whose `status` is HTTP's, or 0 if the server is out of reach. */
async function call(token, path, { json, ...options } = {}) {
  const headers = { Authorization: `Bearer ${token}`, Accept: "application/json" };
  if (json) [options.body, headers["Content-Type"]] = [JSON.stringify(json), "application/json"];
  if (!options.method) options.signal = AbortSignal.timeout(PATIENCE_MS);
  let status = 0;
  let answer = null;
  try {
    const response = await fetch(`/api/ladder${path}`, { ...options, headers, cache: "no-store" });
    const type = response.headers.get("Content-Type") ?? "";
    if (type.startsWith("application/json") && response.status !== 204) answer = await response.json();
    if (type.startsWith("text/csv")) answer = await response.text();
    if (response.ok && (answer !== null || response.status === 204)) return answer;
    // Any other answer is a proxy's or a Wi-Fi portal's, and says nothing about the token.
    if (answer?.error || [413, 500].includes(response.status)) status = response.status;
  } catch {
    // The connection was cut, which is status 0.
  }
  const unexplained = { 413: "That file is more than the web server in front of the ladder takes. Tell your teacher.", 500: "The ladder's server failed. Tell your teacher." };
  throw Object.assign(new Error(answer?.error ?? unexplained[status] ?? NO_ANSWER), { status });
}

addEventListener("storage", noticeOtherTabs);
// Back can bring a page out of the browser's memory just as it was left, so leave nothing in it.
addEventListener("pagehide", () => fill($("main")));
addEventListener("pageshow", (event) => event.persisted && location.reload());
