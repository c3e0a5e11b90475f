// Talking to the server.
import { $, el, failure } from "./dom.js";

/** Its message is for people. Its status is HTTP's, or 0 if the server is out of reach. */
class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** Fetch JSON from /api/PATH. `options` are those of fetch. */
export async function request(path, options = {}) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Refusal("The server does not answer. Is fourbet serve running?", 0);
  });
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  throw new Refusal(answer?.error ?? "The server failed. Its terminal says why.", response.status);
}

export const post = (path, body) => request(path, sending(body));

/** What a page cannot start without. Until `load()` succeeds, the page is its error and a button to retry. */
export async function loadPage(load) {
  const page = $("main");
  for (;;) {
    try {
      const loaded = await load();
      page.hidden = false;
      return loaded;
    } catch (refusal) {
      const panel = el("div.page.narrow");
      page.hidden = true;
      page.before(panel);
      await new Promise((retry) => panel.append(failure(refusal.message, retry)));
      panel.remove();
    }
  }
}

/** Wraps `request` so that a new call drops the last one, whose promise then never settles. */
export function latestOnly() {
  let latest;
  return (path, body) => {
    latest?.abort();
    const { signal } = (latest = new AbortController());
    return new Promise((resolve, reject) =>
      request(path, { ...(body && sending(body)), signal }).then(
        (answer) => signal.aborted || resolve(answer),
        (refusal) => signal.aborted || reject(refusal),
      ),
    );
  };
}

/** The options of fetch that post `body` as JSON. */
export function sending(body = {}) {
  return { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
}
