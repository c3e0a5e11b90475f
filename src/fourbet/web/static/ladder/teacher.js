// The teacher's desk: the teams, the class list, the deadline and the final.
import { el, fill, keep } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { classListPane } from "./class_list.js";
import { action, dateAndTime, finalLine, tabs } from "./parts.js";
import { teamsPane } from "./teams.js";

/** Returns `update(me, ladder)`. A pane has an `element`, and may have an `update` of its own. */
export function teachersDesk(body, page) {
  const takeList = (text) => {
    bar.children[1].click();
    panes["Class list"].take(text);
  };
  const teams = teamsPane(page, takeList);
  const panes = { Teams: teams, "Class list": classListPane(page, teams.forgetTokens), Deadline: deadlinePane(page), Final: finalPane(page) };
  const choose = (chosen) => Object.entries(panes).forEach(([label, pane]) => (pane.element.hidden = label !== chosen));
  const bar = tabs(Object.keys(panes), choose);
  choose("Teams");
  fill(body, bar, Object.values(panes).map((pane) => pane.element));
  return (me, ladder) => Object.values(panes).forEach((pane) => pane.update?.(me, ladder));
}

function deadlinePane({ session, refresh }) {
  const moment = el("input", { type: "datetime-local", required: true, min: "2000-01-01T00:00", max: "9998-12-31T23:59" });
  const change = (options) => session.ask("/deadline", options).then(refresh);
  const onsubmit = action(() => change({ method: "PUT", json: { closes: new Date(moment.value).toISOString() } }));
  const lift = el("button.quiet", { type: "button", onclick: action(() => change({ method: "DELETE" })) }, "Remove the deadline");
  const status = el("p", { role: "status" });
  const form = el(
    "form.stack",
    { onsubmit },
    el("label.field", el("span.muted.small", "Close uploads at, in your own time zone"), moment),
    el("div.row.spread", el("button.primary", "Set deadline"), lift),
  );
  const update = (me, { deadline, closed }) => {
    lift.hidden = deadline === null;
    keep(status, [deadline, closed], () => (deadline === null ? "Uploads are open, with no deadline." : `Uploads ${closed ? "closed" : "close"} on ${dateAndTime(deadline)}.`));
  };
  return { element: el("div.pane", status, form, el("p.muted.small", "Matches that are in the queue by then are still played.")), update };
}

function finalPane({ session, refresh }) {
  let isOpen;
  const hands = el("input", { type: "number", required: true, min: 20, max: 1_000_000, step: 2 });
  const onsubmit = action(async () => {
    if (isOpen && !confirm("Uploads are still open, and later ones will not be in this final. Start it all the same?")) return;
    await session.ask("/finals", { method: "POST", json: { hands: hands.valueAsNumber } });
    await refresh();
  });
  const cancel = ({ id, played }) =>
    action(async () => {
      if (!confirm(`Cancel the final after ${counted(played, "pairing")}? It cannot be resumed.`)) return;
      await session.ask(`/finals/${id}/cancel`, { method: "POST" });
      await refresh();
    });
  const latest = el("div.stack");
  const form = el("form.stack", { onsubmit }, el("label.field", el("span.muted.small", "Hands in each pairing"), hands), el("button.primary", "Start a final"));
  const update = (me, { final, closed, terms }) => {
    isOpen = !closed;
    hands.defaultValue = terms.hands;
    form.hidden = final?.state === "playing";
    keep(latest, final, () => final && [
      finalLine(final),
      el(
        "div.row.spread",
        el("a", { href: `/ladder/finals/${final.id}` }, `Open final ${final.id}`),
        final.state === "playing" && el("button.quiet.danger", { onclick: cancel(final) }, "Cancel the final"),
      ),
    ]);
  };
  const about = el("p.muted.small", "Each team's latest upload plays every other. You see the table, and a team sees only its own row.");
  return { element: el("div.pane", about, latest, form), update };
}
