// The game as the server has it, and the scene of it that is on show.
import { post, request } from "../shared/api.js";
import { toast } from "../shared/dom.js";

// Milliseconds to wait before a scene of each kind, and after a hand that is being watched.
const WAITS = { deal: 0, action: 650, street: 600, showdown: 600, win: 750, end: 2400 };
const MIN_BUSY_MS = 350; // so that the second half of a double tap finds nothing to press

export class Game {
  pace = 1;
  busy = false; // a move is on its way, or its scenes are still being shown
  running = false; // a watched game, or a replay, is going by itself
  replay = null; // a past hand, and the place in it
  #hurried = false;
  #wake = () => {};
  #run = 0;

  constructor(table, changed) {
    this.changed = changed;
    this.#jumpTo(table);
  }

  get path() {
    return `tables/${this.table.id}`;
  }

  /** The `hand` on show, the `scene`, and its place, `at`. */
  get shown() {
    const { hand, at, guess } = this.replay ?? this.live;
    return { hand, at, scene: guess ?? hand.scenes[at] };
  }

  /** Show a new table's first hand from the deal. */
  async begin() {
    await this.#whileBusy(async () => {
      this.live.at = 0;
      this.changed();
      await this.#unfold(this.table.hand);
    });
    if (this.table.watching) this.run();
  }

  /** Send an offer of the hand, or without one go on to what is next. */
  async move(offer = null) {
    if (this.busy) return;
    await this.#whileBusy(async () => {
      if (offer) this.live.guess = afterOffer(this.shown.scene, offer);
      this.changed();
      try {
        this.table = await post(`${this.path}/moves`, { revision: this.table.revision, move: offer?.move ?? "next" });
        await this.#unfold(this.table.hand);
      } catch (refusal) {
        toast(refusal.message);
        this.running = false;
        this.#jumpTo(await request(this.path).catch(() => this.table));
      }
    });
  }

  /** Catch up with what another tab has done. */
  async refresh() {
    const table = await request(this.path).catch(() => this.table);
    if (!this.busy && table.revision > this.table.revision) this.changed(this.#jumpTo(table));
  }

  /** Go to the end of what is being shown. */
  hurry() {
    this.#hurried = true;
    this.#wake();
  }

  async run() {
    const run = ++this.#run;
    const goesOn = () => this.running && run === this.#run;
    this.changed((this.running = true));
    if (this.replay && this.#isAtEnd()) await this.seek(0, true);
    while (goesOn()) {
      await delay(this.pace * WAITS[this.shown.scene.kind === "win" ? "end" : "action"]);
      if (!goesOn() || document.hidden) continue;
      if (this.replay) this.seek(this.replay.at + 1, true);
      else await this.move();
    }
  }

  pause() {
    this.changed((this.running = false));
  }

  async startReplay(number) {
    const hand = await request(`${this.path}/hands/${number}`).catch((refusal) => toast(refusal.message));
    if (!hand?.scenes) return;
    this.replay = { hand, at: 0 };
    this.pause();
  }

  seek(at, keepRunning = false) {
    this.replay.at = Math.max(0, Math.min(at, this.replay.hand.scenes.length - 1));
    this.running &&= keepRunning && !this.#isAtEnd();
    this.changed();
  }

  endReplay() {
    this.replay = null;
    this.pause();
  }

  #isAtEnd() {
    return this.replay.at === this.replay.hand.scenes.length - 1;
  }

  #jumpTo(table) {
    this.table = table;
    this.live = { hand: table.hand, at: table.hand.scenes.length - 1 };
  }

  async #whileBusy(work) {
    [this.busy, this.#hurried] = [true, false];
    await Promise.all([work(), delay(this.running ? 0 : MIN_BUSY_MS)]);
    this.busy = false;
    this.changed();
  }

  /** Show, one by one, the scenes of `hand` that have not been seen. */
  async #unfold(hand) {
    const first = hand.number === this.live.hand.number ? this.live.at + 1 : 0;
    const isAwaited = this.table.revision > 0;
    for (let at = first; at < hand.scenes.length; at++) {
      if (!this.#hurried && !(at === first && isAwaited)) {
        await Promise.race([delay(this.pace * WAITS[hand.scenes[at].kind]), new Promise((wake) => (this.#wake = wake))]);
      }
      this.live = { hand, at };
      this.changed();
    }
  }
}

/** The person's own action, shown at once while the bots think. */
function afterOffer(scene, { label, price, move }) {
  const [person, ...others] = scene.players;
  const moved = { ...person, stack: person.stack - price, bet: person.bet + price, note: label, folded: move === "f" };
  return { ...scene, text: "", turn: others.length === 1 && move !== "f" ? 1 : null, players: [moved, ...others] };
}

const delay = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
