// The buttons under the table, and their keys.
import { el, keep } from "../shared/dom.js";
import { percent } from "../shared/format.js";
import { ACTION_NAMES, button, listenForKeys } from "./buttons.js";

export class Controls {
  #slider = el("input", { type: "range", min: 0, "aria-label": "Place in the hand" });

  constructor(root, game, coach) {
    Object.assign(this, { root, game, coach });
    this.#slider.oninput = () => game.seek(Number(this.#slider.value));
    listenForKeys(root);
  }

  draw() {
    const { game, coach } = this;
    const { replay, running, busy, table } = game;
    if (replay) {
      keep(this.root, ["replay", replay.hand.number], () => this.#replaying());
      Object.assign(this.#slider, { max: replay.hand.scenes.length - 1, value: replay.at });
      this.root.querySelector(".run span").textContent = running ? "Pause" : "Play";
    } else if (table.watching) {
      keep(this.root, ["watch", running], () => this.#watching());
    } else {
      const isOut = busy && game.shown.scene.players[0].folded;
      const state = busy ? ["busy", isOut] : [table.revision, coach.hintNow, coach.isPondering];
      keep(this.root, state, () => (busy ? this.#waiting(isOut) : table.hand.over ? this.#between() : this.#acting()));
    }
  }

  #acting() {
    const { game, coach } = this;
    const hint = coach.hintNow;
    const offerButton = (move) => {
      const offer = game.table.hand.offers.find((each) => each.move === move);
      if (!offer) return el("span.gap");
      const share = hint?.thought.mix?.[ACTION_NAMES[move]];
      const notes = [
        offer.all_in && "all-in",
        offer.verb === "raise" && offer.price < offer.total && share === undefined && `costs ${offer.price}`,
        share !== undefined && percent(share),
      ].filter(Boolean);
      const kind = `move.${move}.${hint?.action === ACTION_NAMES[move] ? "hinted" : ""}`;
      return button(kind, [offer.label, notes.length > 0 && el("small", notes.join(", "))], move, () => game.move(offer));
    };
    const asking = button("minor", coach.isPondering ? "…" : "Hint", "h", () => coach.askForHint());
    return [Object.keys(ACTION_NAMES).map(offerButton), asking];
  }

  #waiting(isOut) {
    return isOut && button("minor", "Skip to the end", " ", () => this.game.hurry());
  }

  #between() {
    const { game, coach } = this;
    return [
      button("minor", "Replay", null, () => game.startReplay(game.table.hand.number)),
      button("primary", "Next hand", " ", () => game.move()),
      button("minor", "Review", "v", () => coach.open()),
    ];
  }

  #watching() {
    const { game } = this;
    const step = () => game.move(game.pause());
    return [this.#runButton("primary", game.running ? "Pause" : "Play"), button("repeats", "Step", "ArrowRight", step)];
  }

  #replaying() {
    const { game } = this;
    const step = (label, name, key, by) => {
      const made = button("minor.repeats.bare", label, key, () => game.seek(game.replay.at + by));
      return Object.assign(made, { ariaLabel: name });
    };
    return [
      this.#runButton("minor.bare", "Play"),
      step("←", "Back a step", "ArrowLeft", -1),
      this.#slider,
      step("→", "On a step", "ArrowRight", 1),
      el("a.button.minor", { href: `/api/${game.path}/hands/${game.replay.hand.number}.phh`, download: "" }, "PHH"),
      button("minor", "Done", "Escape", () => game.endReplay()),
    ];
  }

  #runButton(kind, label) {
    return button(`run.repeats.${kind}`, label, " ", () => (this.game.running ? this.game.pause() : this.game.run()));
  }
}
