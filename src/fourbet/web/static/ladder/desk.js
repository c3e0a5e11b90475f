// The panel where one signs in, and where a team uploads its bot.
import { $, el, fill, keep } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { action, complaint, crest, dateAndTime, linkTo, news } from "./parts.js";
import { signIn, signOut } from "./session.js";
import { teachersDesk } from "./teacher.js";

/** Show the desk of the page's session, with `note` at its foot. Returns `update(me, ladder)`. */
export function openDesk(page, note) {
  const [name, body, foot] = [el("h2", "Signed in"), el("div"), el("div", { id: "desk-note" }, note)];
  const say = (said) => fill(foot, said);
  if (!page.session.token) {
    fill($("#desk"), signInForm(say), foot);
    return () => {};
  }
  const emblem = el("span");
  fill($("#desk"), el("div.signed-in", emblem, name, el("button.quiet", { onclick: () => signOut() }, "Sign out")), body, foot);
  let update;
  return (me, ladder) => {
    keep(name, me.name ?? null, () => me.name ?? "Teacher");
    keep(emblem, me.name ?? null, () => me.name && crest({ team: me.name }));
    emblem.hidden = !me.name;
    update ??= me.role === "team" ? teamsDesk(body, page, say) : teachersDesk(body, page);
    update(me, ladder);
  };
}

function signInForm(say) {
  const token = el("input.field", { type: "password", required: true, placeholder: "Your token", "aria-label": "Your token", autocomplete: "off" });
  const unknown = "That token is not known here. Teams get theirs from the teacher, and the teacher from the server's terminal.";
  const onsubmit = action(() => signIn(token.value).catch((refusal) => say(complaint(refusal.status === 401 ? unknown : refusal.message))));
  return [
    el("h2", "Challenge the holder"),
    el("p.muted.small", "Sign in with the token that your teacher gave your team."),
    el("form.row", { onsubmit }, token, el("button.primary", "Sign in")),
  ];
}

function teamsDesk(body, { session, refresh }, say) {
  let maxBytes;
  let isSending = false;
  const send = async (file) => {
    if (!file || isSending) return;
    if (file.size > maxBytes) return say(complaint(`${file.name} is over ${maxBytes / 2 ** 20} MB. Leave something out, such as a virtual environment.`));
    isSending = true;
    say(news(`Sending ${file.name}…`));
    try {
      const { match } = await session.ask(`/uploads?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
      say(news(`${file.name} is in. `, el("a", { href: linkTo(match) }, "Follow its match")));
    } catch (refusal) {
      say(complaint(refusal.status ? refusal.message : `${refusal.message} Send ${file.name} again, unless it shows up in the queue.`));
    }
    isSending = false;
    refresh().catch(() => {}); // the next poll reports it
  };
  const [allowance, closed, entry] = [el("span.small"), el("div"), el("div")];
  const zone = dropZone(send, allowance);
  fill(body, zone, closed, entry);
  return (me, { terms, deadline }) => {
    maxBytes = terms.upload_bytes;
    zone.hidden = Boolean(me.refusal);
    keep(allowance, [me.uploads_left, deadline], () => [`${counted(me.uploads_left, "upload")} left today`, deadline !== null && [el("br"), `Closes on ${dateAndTime(deadline)}`]]);
    keep(closed, me.refusal, () => me.refusal && news(me.refusal));
    keep(entry, me.latest, () => me.latest && latestBot(me.latest));
  };
}

function latestBot({ id, state, challenger }) {
  const warning = state === "refused" && el("b.bad", " It did not start, so it would get no score.");
  return el("p.entry.muted.small", "A final takes your latest upload, ", el("a", { href: linkTo(id) }, challenger.bot), ".", warning);
}

function dropZone(send, allowance) {
  const onchange = () => {
    send(input.files[0]);
    input.value = ""; // so that the same file can be chosen again, once it is mended
  };
  const input = el("input", { type: "file", accept: ".py,.zip", onchange });
  const zone = el(
    "label.drop",
    {
      ondragover: (event) => {
        event.preventDefault();
        zone.classList.add("over");
      },
      ondragleave: () => zone.classList.remove("over"),
      ondrop: (event) => {
        event.preventDefault();
        zone.classList.remove("over");
        send(event.dataTransfer.files[0]);
      },
    },
    input,
    el("span.button.primary", "Upload a bot"),
    el("span.muted.small", "A course bot or a fourbet bot, as .py or .zip"),
    allowance,
  );
  return zone;
}
