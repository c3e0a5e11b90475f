// The ladder's front page: the holder, the queue, the matches and the history.
import { $, el, fill, keep } from "../shared/dom.js";
import { counted, number } from "../shared/format.js";
import { openDesk } from "./desk.js";
import { matchList, queueRows } from "./matches.js";
import { ago, complaint, dateAndTime, finalLine, flag, linkTo, teamName } from "./parts.js";
import { followLink, keepFresh, onSession } from "./session.js";

/** Draw the page for whoever is signed in, with `note` on the desk. */
function open(session, note) {
  let latest = 0;
  const refresh = async () => {
    const asked = ++latest;
    const [ladder, me] = await Promise.all([session.ask(""), session.whoAmI()]);
    if (asked !== latest) return;
    show(ladder);
    // Redrawing would drop a selection or a click, so it waits for news, or for the next minute.
    keep($("#queue"), [ladder.queue, me?.role, minute()], () => queueRows(ladder.queue, me?.role === "teacher" && page));
    updateDesk(me, ladder);
    await updateMatches(me, ladder);
  };
  const page = { session, refresh };
  const [updateDesk, updateMatches] = [openDesk(page, note), matchList(session)];
  keep($("#queue"), null, () => null); // its buttons were the last session's
  keepFresh(refresh);
}

const minute = () => new Date().getMinutes();

function show({ reigns, terms, deadline, closed, final, refusal, sandboxed }) {
  keep($("#reigns"), [reigns, minute()], () => {
    showHolder(reigns[0]);
    return reigns.map(reignRow);
  });
  keep($("#terms"), [terms, deadline, closed], () => termLines(terms, deadline, closed).map((line) => line && el("li", line)));
  keep($("#latest-final"), final, () => final && el("a.panel.final", { href: `/ladder/finals/${final.id}` }, el("h2", "The final"), finalLine(final)));
  const warning = refusal || (!sandboxed && "There is no sandbox: the teacher has chosen to trust every upload.");
  keep($("#warning"), warning, () => warning && complaint(warning));
}

function showHolder(reign) {
  const story = reign.team
    ? `Taken ${ago(reign.since)} with ${reign.bot}`
    : "It calls every bet. Who will be the first to beat it?";
  fill(
    $("#holder"),
    flag(),
    el("div", el("span.label", "Holds the flag"), el("h2", teamName(reign)), el("p", story)),
    el("div.defences", el("b", number(reign.defences)), reign.defences === 1 ? "defence" : "defences"),
  );
}

function reignRow(reign) {
  const name = reign.match ? el("a", { href: linkTo(reign.match) }, teamName(reign)) : el("b", teamName(reign));
  const since = reign.since ? ago(reign.since) : "from the start";
  return el("li", name, el("span.muted.small", `${since} · ${counted(reign.defences, "defence")}`));
}

function termLines(terms, deadline, closed) {
  const megabytes = (bytes) => `${number(bytes / 2 ** 20)} MB`;
  return [
    deadline !== null && `Uploads ${closed ? "closed" : "close"} on ${dateAndTime(deadline)}.`,
    `A match is ${counted(terms.hands, "hand")} under the ${terms.rules} rules, each deal played from both seats. A hopeless one ends early.`,
    "The flag moves only if the challenger's whole 95% interval is above zero.",
    `An action may take ${number(1000 * terms.seconds_an_action)} ms. A late or failed one is a fold.`,
    `A team has ${counted(terms.uploads_a_day, "upload")} a day, of up to ${megabytes(terms.upload_bytes)}, or ${megabytes(terms.unpacked_bytes)} unpacked. Teams take turns in the queue.`,
    "Only your team sees your bot's faults. No page gives out its code.",
  ];
}

addEventListener("hashchange", followLink);
await followLink();
onSession(open);
