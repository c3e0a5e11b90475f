// One imported hand on the felt, with what each of the player's decisions cost.
import { loadPage, request } from "../shared/api.js";
import { $, el, fill } from "../shared/dom.js";
import { signed, tone } from "../shared/format.js";
import { button, listenForKeys } from "../table/buttons.js";
import { Felt, namedPlayers } from "../table/felt.js";
import { drawNotices } from "../table/notices.js";
import { grade, verdictsView } from "../table/verdicts.js";

const address = new URLSearchParams(location.search);
const query = new URLSearchParams({ player: address.get("player") });
const found = await loadPage(() => request(`review/hands/${encodeURIComponent(address.get("hand"))}?${query}`));
const { replay: hand, verdicts } = found;
const players = namedPlayers(found.names);
const felt = new Felt($("#felt"), players);
const slider = el("input", { type: "range", min: 0, max: hand.scenes.length - 1, "aria-label": "Place in the hand" });
const title = hand.number ? `Hand ${hand.number}` : "This hand";

function seek(place) {
  slider.value = place; // which keeps it within the hand
  const scene = hand.scenes[slider.value];
  const verdict = scene.kind === "action" && verdicts.find(({ decision }) => decision === scene.decided - 1);
  felt.draw(hand, scene);
  drawNotices($("#notices"), players, hand, scene);
  fill($("#commentary"), el("span.row", scene.kind === "deal" ? "The cards are dealt." : scene.text, verdict && grade(verdict.cost))).className = scene.kind;
}

const sceneOf = ({ decision }) => hand.scenes.findIndex(({ decided }) => decided === decision + 1);
const step = (label, key, by) => button("minor.repeats", label, key, () => seek(slider.valueAsNumber + by));

$("#back").href = `/review?${query}`;
fill(
  $("#heading"),
  el("h1", title),
  el("span.muted", `Blinds ${found.blinds.join("/")}`, found.chip && `, in chips of ${found.chip}`),
  el(`b.${tone(found.won, 1)}`, `${signed(found.won, 1)} bb`),
);
fill($("#controls"), step("Back", "ArrowLeft", -1), slider, step("On", "ArrowRight", 1));
fill($("#verdicts"), verdicts.length ? verdictsView(title, hand, verdicts, (verdict) => seek(sceneOf(verdict))) : el("p.empty", "You had no decision to make."));
slider.oninput = () => seek(slider.valueAsNumber);
listenForKeys($("#controls"));
const dearest = verdicts.filter(({ cost }) => cost > 0).toSorted((one, other) => other.cost - one.cost)[0];
seek(dearest ? sceneOf(dearest) : 0);
