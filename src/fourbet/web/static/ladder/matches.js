// The front page's lists of matches: the queue, and those that have ended.
import { $, el, keep } from "../shared/dom.js";
import { action, ago, badge, crest, figure, interval, linkTo, progress, tabs } from "./parts.js";

const PAGE = 20; // as the server sends them
const FEEDS = { All: "/matches", Ours: "/me/matches" };

/** With the teacher's `page`, each match can be cancelled. */
export function queueRows(queue, page) {
  if (!queue.length) return el("p.muted.quiet-line", "Nobody is waiting.");
  return queue.map((match) => {
    const row = matchRow(match, `uploaded ${ago(match.submitted)}`, match.state === "playing" && progress(match.progress));
    if (!page) return row;
    const onclick = action(async () => {
      if (!confirm(`Cancel the match of ${match.challenger.team}? It will not count against their uploads.`)) return;
      await page.session.ask(`/matches/${match.id}/cancel`, { method: "POST" });
      await page.refresh();
    });
    return el("div.cancellable", row, el("button.quiet", { onclick, "aria-label": `Cancel match ${match.id}` }, "Cancel"));
  });
}

/** The matches that have ended: everyone's, or a team's own. Returns `update(me, ladder)`. */
export function matchList(session) {
  let feed = newFeed("All");
  const draw = () => {
    keep($("#matches"), [feed.matches, new Date().getMinutes()], () => (feed.matches.length ? feed.matches.map(endedRow) : el("p.muted.quiet-line", "No match has been played yet.")));
    $("#older").hidden = !feed.hasMore;
  };
  const showNewest = (shown, page) => {
    const isNew = (match) => !page.some(({ id }) => id === match.id);
    // After a long absence, what was fetched before no longer joins up with the newest page.
    if (shown.matches.every(isNew)) Object.assign(shown, { matches: page, hasMore: page.length >= PAGE });
    else shown.matches = [...page, ...shown.matches.filter(isNew)];
    draw();
  };
  const fetchNewest = async (shown = feed) => showNewest(shown, await session.ask(shown.path));
  const choose = (label) => action(() => fetchNewest((feed = newFeed(label))))();
  $("#older").onclick = action(async () => {
    const shown = feed;
    const page = await session.ask(`${shown.path}?before=${shown.matches.at(-1).id}`);
    Object.assign(shown, { matches: [...shown.matches, ...page], hasMore: page.length >= PAGE });
    draw();
  });
  keep($("#whose"), null, () => null);
  return async (me, ladder) => {
    keep($("#whose"), me?.role ?? null, () => me?.role === "team" && tabs(Object.keys(FEEDS), choose));
    if (feed.path === FEEDS.All) showNewest(feed, ladder.matches);
    else await fetchNewest();
  };
}

const newFeed = (label) => ({ path: FEEDS[label], matches: [], hasMore: false });

function endedRow(match) {
  const opponent = match.holder ? `against ${match.holder.team ?? "the baseline"} · ` : "";
  const chart = match.result && [el("span.small", figure(match.result), el("span.muted", " mbb")), interval(match)];
  return matchRow(match, opponent + ago(match.finished), chart);
}

function matchRow(match, note, chart) {
  const { challenger } = match;
  return el(
    "a.match",
    { href: linkTo(match.id) },
    crest(challenger),
    el("span.who", el("span", el("b", challenger.team), " ", el("span.muted", challenger.bot)), el("span.muted.small", note)),
    el("span.chart", chart),
    badge(match),
  );
}
