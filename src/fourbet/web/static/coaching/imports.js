// Bringing hands in, from files or from a table, and the list of what has been brought.
import { request } from "../shared/api.js";
import { $, el, fill, keep } from "../shared/dom.js";
import { counted, number } from "../shared/format.js";

export class Imports {
  /** `changed` is called after each import, and after each deletion. */
  constructor(limits, changed) {
    Object.assign(this, { limits, changed, megabytes: limits.file_bytes / 2 ** 20 });
    fill($("#limits"), `Text, PHH or archives, of up to ${this.megabytes} MB each and ${number(limits.hands)} hands in all.`);
    const chooser = $("#drop input");
    chooser.onchange = () => this.#addFiles([...chooser.files]).then(() => (chooser.value = ""));
    // A file may be dropped anywhere, since the browser would otherwise leave the page to show it.
    addEventListener("dragover", (event) => this.#hover(event, true));
    addEventListener("dragleave", (event) => this.#hover(event, false));
    addEventListener("drop", (event) => {
      this.#hover(event, false);
      this.#addFiles([...event.dataTransfer.files]);
    });
    this.#offerTables();
  }

  draw(imports) {
    keep($("#imported"), imports, () => imports.map((each) => this.#row(each)));
  }

  async addTable(table) {
    showRefusals([await refusalOf(request(`review/tables/${encodeURIComponent(table)}`, { method: "POST" }))]);
    this.changed();
  }

  #hover(event, isOver) {
    event.preventDefault();
    $("#drop").classList.toggle("over", isOver);
  }

  async #addFiles(files) {
    const refusals = [];
    for (const [at, file] of files.entries()) {
      fill($("#sending"), `Sending ${at + 1} of ${counted(files.length, "file")}…`).hidden = false;
      const refusal = await this.#send(file);
      refusals.push(refusal && `${file.name}: ${refusal}`);
      this.changed();
    }
    $("#sending").hidden = true;
    showRefusals(refusals);
  }

  async #send(file) {
    if (file.size > this.limits.file_bytes) return `A file may be at most ${this.megabytes} MB. Zip it, or split it.`;
    const body = await file.arrayBuffer().catch(() => null);
    if (!body) return "It cannot be read. If it is a folder, zip it.";
    return refusalOf(request(`review/files?${new URLSearchParams({ name: file.name })}`, { method: "POST", body }));
  }

  async #offerTables() {
    const lobby = await request("tables").catch(() => ({ tables: [] }));
    const played = lobby.tables.filter(({ watching, hands }) => hands && !watching);
    if (!played.length) return;
    const name = ({ players, hands }) => `${[...new Set(players.slice(1).map(({ bot }) => bot))].join(", ")}: ${counted(hands, "hand")}`;
    const select = el("select", { "aria-label": "A table played here" }, played.map((table) => el("option", { value: table.id }, name(table))));
    fill($("#tables"), select, el("button", { onclick: () => this.addTable(select.value) }, "Add table"));
  }

  #row({ id, name, hands, outcome }) {
    const fates = outcome && [[outcome.duplicates, "met before"], [outcome.skipped, "of other games"], [outcome.rejected, "rejected"]];
    const counts = [counted(hands, "hand"), ...(fates ?? []).filter(([count]) => count).map(([count, fate]) => `${number(count)} ${fate}`)];
    const remove = async () => {
      if (!confirm(`Delete the hands of ${name}?`)) return;
      showRefusals([await refusalOf(request(`review/imports/${id}`, { method: "DELETE" }))]);
      this.changed();
    };
    return el(
      "li",
      el(
        "span",
        el("b", el("bdi", name)),
        el("small.muted", outcome ? counts.join(" · ") : `Reading: ${counts[0]} so far…`),
        outcome?.faults.map((fault) => el("small.bad", fault)),
        outcome?.more_faults > 0 && el("small.bad", `And ${number(outcome.more_faults)} more.`),
      ),
      el("button.quiet", { "aria-label": `Delete ${name}`, onclick: remove }, "×"),
    );
  }
}

const refusalOf = (asked) => asked.then(() => null, (refusal) => refusal.message);

function showRefusals(refusals) {
  const text = refusals.filter(Boolean).join(" ");
  fill($("#refusal"), text).hidden = !text;
}
