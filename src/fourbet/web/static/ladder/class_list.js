// Add a whole class: paste or choose its list, check the names, and get the tokens as one CSV.
import { el, fill } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { action, complaint, downloadCsv, news } from "./parts.js";

/** `onReplace` is called when every earlier token has stopped working. */
export function classListPane({ session, refresh }, onReplace) {
  const [preview, issued] = [el("div.stack"), el("div.stack")];
  const refuse = (message) => fill(preview, complaint(message));

  async function check(list) {
    const found = await session.ask("/class-list?preview=true", { method: "POST", body: list });
    const add = action(async () => {
      handOut(await session.ask("/class-list", { method: "POST", body: list }));
      text.value = "";
      await refresh();
    }, refuse);
    fill(
      preview,
      found.existing.length > 0 && el("p.muted.small", `Here already, and left unchanged: ${counted(found.existing.length, "team")}.`),
      found.new.length > 0 && [el("ol.names", found.new.map((name) => el("li", name))), el("button.primary", { onclick: add }, `Add ${counted(found.new.length, "team")}`)],
    );
  }

  function handOut({ teams, csv }) {
    const onclick = () => downloadCsv("tokens.csv", csv);
    fill(preview);
    fill(issued, news(`tokens.csv has the tokens and sign-in links of ${counted(teams.length, "team")}. Keep it: they are given out only now.`), el("button", { onclick }, "Download tokens.csv again"));
    onclick();
  }

  const replaceAll = action(async () => {
    if (!confirm("Give every team a new token? All the old ones will stop working.")) return;
    handOut(await session.ask("/tokens", { method: "POST" }));
    onReplace();
  }, refuse);
  const text = el("textarea", { required: true, rows: 6, placeholder: "One team a line, or cells from a spreadsheet", "aria-label": "The class list", oninput: () => fill(preview) });
  const checkText = action(() => check(text.value), refuse);
  const checkFile = action(async () => {
    const [chosen] = file.files;
    file.value = "";
    // The list that is added is the one that was shown, even if the file is saved again meanwhile.
    if (chosen) await check(await chosen.arrayBuffer());
  }, refuse);
  const file = el("input", { type: "file", accept: ".csv,.tsv,.txt", onchange: checkFile });
  const form = el("form.stack", { onsubmit: checkText }, text, el("div.row.spread", el("button", "Check the list"), el("label.button.picker", file, "Choose a CSV")));
  const take = (pasted) => {
    text.value = pasted;
    checkText();
  };
  const lost = el("div.row.spread", el("span.muted.small", "Lost the tokens?"), el("button.quiet", { onclick: replaceAll }, "Replace them all"));
  return { element: el("div.pane", form, preview, issued, lost), take };
}
