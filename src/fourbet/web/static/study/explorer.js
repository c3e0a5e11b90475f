// The strategy explorer: a line of betting, the play of every hand after it, and one hand's combinations.
// It draws what it is given, in the form of /api/strategy, and fetches nothing. Its styles are in explorer.css.
import { ACTIONS, mixBar, mixFill, mixKey } from "../shared/bars.js";
import { inlineCards } from "../shared/cards.js";
import { el, fill } from "../shared/dom.js";
import { capitalised, number, percent } from "../shared/format.js";
import { HANDS, RangeGrid } from "../shared/grid.js";

export class Explorer {
  #line;
  #next;
  #readout = el("div.readout");
  #grid = new RangeGrid("The play of every hand", { point: (hand) => this.#point(hand), press: (hand) => this.#pin(hand) });
  #spot = null;
  #hand = "AKs";
  #isPinned = false;

  /**
   * `line`, `next`, `play` and `combinations` are the elements to fill. `go(history)` asks for another
   * decision, and `deal(count)` for a board of so many cards. `seats` have a `name` and a `short` one.
   */
  constructor({ line, next, play, combinations }, { go, deal, seats }) {
    Object.assign(this, { combinations, go, deal, seats });
    [this.#line, this.#next] = [line, next];
    for (const [name, element] of Object.entries({ line, next, play, combinations })) element.classList.add(name);
    fill(play, this.#readout, this.#grid.element, el("p.muted.small", "A cell is filled as high as its hands are likely to have played this way."));
  }

  /** Dim what is shown while the next spot is on its way. */
  wait() {
    this.#grid.element.ariaBusy = this.#next.inert = true;
  }

  /** Show `spot`, or nothing if it is null. */
  draw(spot) {
    this.#spot = spot;
    this.#grid.element.ariaBusy = this.#next.inert = false;
    fill(this.#line, spot && this.#steps()).scrollLeft = this.#line.scrollWidth;
    fill(this.#next, spot && this.#choices());
    // Start from a hand that comes this way, unless one is pinned.
    const reach = (hand) => spot?.play?.cells[hand]?.reach ?? 0;
    if (!this.#isPinned && reach(this.#hand) < 0.01) this.#hand = HANDS.reduce((best, hand) => (reach(hand) > reach(best) ? hand : best), this.#hand);
    this.#drawGrid();
    this.#drawHand();
  }

  #point(hand) {
    if (this.#isPinned) return;
    this.#hand = hand;
    this.#drawHand();
  }

  /** A click pins a hand, and a second one lets it go. */
  #pin(hand) {
    [this.#isPinned, this.#hand] = [!this.#isPinned || hand !== this.#hand, hand];
    this.#drawGrid();
    this.#drawHand();
  }

  #steps() {
    const { line } = this.#spot;
    if (!line.length) return el("span.muted.small", "Nobody has acted yet.");
    return line.map(({ history, street, seat, label }, at) =>
      el(
        "span.row",
        street !== line[at - 1]?.street && el("span.muted.small", capitalised(street)),
        el("button.quiet.step", { title: "Go back to this decision", onclick: () => this.go(history) }, el("b", this.seats[seat].short), label),
      ),
    );
  }

  #choices() {
    const { seat, street, pot, play, labels, history, cards_needed } = this.#spot;
    if (seat === null) return el("p.notice", "The hand is over. Choose an earlier decision to go back to it.");
    if (!play) return el("button.primary", { onclick: () => this.deal(cards_needed) }, `Choose the ${street}`);
    const choice = (action) =>
      el(`button.choice.${action}`, { onclick: () => this.go(history + action[0]) }, el("span", labels[action]), el("b", play.mix ? percent(play.mix[action], 1) : "–"));
    return [
      el("div.row.spread", el("h2", `${this.seats[seat].name} to act`), el("span.muted.small", `${capitalised(street)} · pot ${number(pot)} · ${number(play.combinations)} combinations`)),
      el("div.actions", this.#offered().map(choice)),
      !play.mix && el("p.notice", "No hand is ever played this way."),
    ];
  }

  #offered() {
    return ACTIONS.filter((action) => action in this.#spot.labels);
  }

  #drawGrid() {
    this.#grid.draw((hand) => {
      const cell = this.#spot?.play?.cells[hand];
      const pressed = this.#isPinned && hand === this.#hand;
      return cell?.mix ? { fill: mixFill(cell.mix), height: Math.max(cell.reach, 0.06), pressed } : { height: 0, pressed };
    });
  }

  #drawHand() {
    const [spot, hand] = [this.#spot, this.#hand];
    this.combinations.hidden = !spot?.play;
    this.combinations.classList.toggle("pinned", this.#isPinned);
    if (!spot?.play) return fill(this.#readout);
    const cell = spot.play.cells[hand];
    const verbs = Object.fromEntries(this.#offered().map((action) => [action, spot.labels[action].split(" ")[0]]));
    fill(this.#readout, el("b", hand), cell?.mix ? mixKey(cell.mix, verbs) : el("span.muted.small", "never gets here"));
    const isValued = cell && "value" in cell.hands[0];
    const row = ({ cards, reach, mix, value, equity }) =>
      el(
        reach ? "tr" : "tr.unreached",
        el("td", inlineCards(cards.match(/../g))),
        el("td.wide", mixBar(mix)),
        Object.keys(verbs).map((action) => el("td.figure", percent(mix[action]))),
        isValued && [el("td.figure", value === null ? "–" : number(value, 1)), el("td.figure", equity === null ? "–" : percent(equity))],
        el("td.figure.muted", percent(reach)),
      );
    const columns = [...Object.values(verbs), ...(isValued ? ["Value", "Equity", "Reach"] : ["Gets here"])];
    const head = el("tr", el("th"), el("th"), columns.map((column) => el("th.figure", column)));
    const pin = this.#isPinned ? el("button.quiet", { onclick: () => this.#pin(hand) }, "Unpin") : el("span.muted.small", "Click or tap a cell to pin it");
    fill(
      this.combinations,
      el("div.row.spread", el("h2", hand), pin),
      el("div.rows", cell ? el("table", head, cell.hands.map(row)) : el("p.muted", "None of these can be held.")),
    );
  }
}
