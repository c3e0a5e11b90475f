// The teacher's list of teams: add, rename, suspend and remove them, and hand out their tokens.
import { el, fill, keep } from "../shared/dom.js";
import { action, crest } from "./parts.js";
import { linkFor } from "./session.js";

/** `takeList` gets text of several lines that is pasted in place of one name. */
export function teamsPane({ session, refresh }, takeList) {
  const freshTokens = new Map(); // by team
  let teams = [];
  let editing = null;
  const list = el("ul.teams");
  const draw = () => keep(list, [teams, editing, [...freshTokens]], () => teams.map(row).reverse());
  const change = async (path, options) => {
    const team = await session.ask(path, options);
    if (team?.token) freshTokens.set(team.id, team.token);
    editing = null;
    await refresh();
  };

  function row(team) {
    const isEdited = team.id === editing;
    const onclick = () => {
      editing = isEdited ? null : team.id;
      draw();
      list.querySelector(`[data-team="${team.id}"]`).focus();
    };
    return el(
      `li.${team.state}`,
      crest({ team: team.name }),
      el("span", el("b", team.name), team.state === "suspended" && el("span.badge", "Suspended")),
      el("button.quiet", { onclick, "data-team": team.id, "aria-expanded": isEdited, "aria-label": `Edit ${team.name}` }, isEdited ? "Close" : "Edit"),
      isEdited && editor(team, change),
      freshTokens.has(team.id) && freshToken(freshTokens.get(team.id)),
    );
  }

  const onpaste = (event) => {
    const text = event.clipboardData.getData("text");
    if (!/[\r\n]/.test(text.trim())) return;
    event.preventDefault();
    takeList(text);
  };
  const name = el("input.field", { required: true, placeholder: "A new team's name", "aria-label": "A new team's name", onpaste });
  const onsubmit = action(async () => {
    const sent = name.value;
    await change("/teams", { method: "POST", json: { name: sent } });
    if (name.value === sent) name.value = "";
    list.scrollTop = 0;
  });
  const update = (me) => {
    teams = me.teams;
    draw();
  };
  const forgetTokens = () => freshTokens.clear();
  return { element: el("div.pane", el("form.row", { onsubmit }, name, el("button.primary", "Add team")), list), update, forgetTokens };
}

function editor(team, change) {
  const path = `/teams/${team.id}`;
  const name = el("input.field", { required: true, value: team.name, "aria-label": `A new name for ${team.name}` });
  const onsubmit = action(() => change(path, { method: "PATCH", json: { name: name.value } }));
  const button = (style, label, question, to, options) => el(`button.quiet.${style}`, { onclick: action(() => (!question || confirm(question)) && change(to, options)) }, label);
  return el(
    "div.editor",
    el("form.row", { onsubmit }, name, el("button", "Rename")),
    el(
      "div.row.spread",
      button("", "New token", `Give ${team.name} a new token? The old one will stop working.`, `${path}/token`, { method: "POST" }),
      team.state === "active"
        ? button("", "Suspend", `Suspend ${team.name}? Its queued matches are cancelled. Until you reinstate it, it cannot upload, hold the flag or be ranked in a final.`, path, { method: "PATCH", json: { state: "suspended" } })
        : button("", "Reinstate", null, path, { method: "PATCH", json: { state: "active" } }),
      button("danger", "Remove", `Remove ${team.name} for good? Its token, its code and its reports are deleted. To keep them, suspend it instead.`, path, { method: "DELETE" }),
    ),
  );
}

function freshToken(token) {
  const onclick = async ({ currentTarget: button }) => {
    await navigator.clipboard.writeText(linkFor(token));
    fill(button, "Copied");
  };
  return el(
    "div.token",
    el("code", token),
    el(
      "div.row.spread",
      el("span.muted.small", "It is shown only now."),
      navigator.clipboard && el("button.quiet", { onclick }, "Copy sign-in link"),
    ),
  );
}
