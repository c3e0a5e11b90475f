"""The table or the figure that shows some logs of one kind."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fourbet.arena.exploit import RESULT as EXPLOIT
from fourbet.arena.results import RESULT as MATCH
from fourbet.arena.standings import STANDINGS
from fourbet.bots.parameters import TUNED
from fourbet.errors import MalformedError
from fourbet.game.actions import STREETS
from fourbet.report.figures import drawing
from fourbet.report.logs import Log, relying_on
from fourbet.training.blueprint.run import CURVE

_COLUMN_INCHES = (3.375, 2.0)
_STYLE: Any = {"font.family": "STIXGeneral", "mathtext.fontset": "stix", "font.size": 9}
_MARKERS = "os^Dv"


class Interval(NamedTuple):
    value: float
    ci95: float | None
    text: str  # as the paper prints it


Cell = str | int | Interval


class Sheet(NamedTuple):
    caption: str
    cells: list[list[Cell]]  # the first row is the header

    @property
    def rows(self) -> list[list[str]]:
        """The cells as the paper prints them."""
        return [[_printed(cell) for cell in row] for row in self.cells]

    @property
    def sheet(self) -> list[list[object]]:
        """The cells as numbers, unrounded. The intervals are in further columns."""
        columns = list(zip(*self.cells, strict=True))
        values = [[getattr(cell, "value", cell) for cell in column] for column in columns]
        intervals = [
            [f"ci95 of {title}", *(getattr(cell, "ci95", None) for cell in column)]
            for title, *column in columns
            if any(isinstance(cell, Interval) for cell in column)
        ]
        titles, *rows = map(list, zip(*values, *intervals, strict=True))
        # Programs read these columns by the names that the first release gave them.
        return [[str(title).replace("mbb per hand", "mbb a hand") for title in titles], *rows]


class Curve(NamedTuple):
    label: str
    points: list[tuple[float, float, float]]  # the effort, the measure and its 95% half-width


class Chart(NamedTuple):
    caption: str
    curves: list[Curve]
    effort: str
    measure: str
    logarithmic: bool

    def draw(self, path: Path) -> None:
        with drawing(path, _COLUMN_INCHES, _STYLE) as figure:
            axes = figure.subplots()
            for number, (label, points) in enumerate(self.curves):
                marker = _MARKERS[number % len(_MARKERS)]
                efforts, measures, widths = zip(*points, strict=True)
                axes.errorbar(efforts, measures, widths, marker=marker, ms=3, lw=0.9, label=label)
            if self.logarithmic:
                axes.set(xscale="log", ylim=(0, None))
            else:
                axes.axhline(0, color="grey", linewidth=0.6)
            axes.xaxis.set_major_formatter("{x:,g}" if self.logarithmic else "{x:,.0f}")
            axes.locator_params("y" if self.logarithmic else "both", nbins=5)
            axes.set(xlabel=self.effort, ylabel=self.measure)
            axes.spines[["top", "right"]].set_visible(False)
            legend = axes.legend(frameon=False, loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
            for text in legend.get_texts():
                text.set_parse_math(False)


Exhibit = Sheet | Chart


def exhibit_of(logs: Sequence[Log]) -> Exhibit:
    first = logs[0]
    for log in logs:
        if log.kind is None:
            raise MalformedError(
                f"{log.path} is no log of a training, tuning, match, tournament or exploit run. "
                "Give a curve, a tuned file, or a command's --json output."
            )
        if log.kind != first.kind or (log is not first and log.kind == STANDINGS.kind):
            raise MalformedError(f"{first.path} and {log.path} cannot share a figure. Part them.")
    return _EXHIBITS[str(first.kind)](logs)


def with_interval(value: float, ci95: float | None, sign: str = "") -> str:
    """`sign` is "+" to show that of a gain too."""
    places = 1 if ci95 and ci95 < 1 else 0  # so that a narrow interval does not read as none
    figure = f"{round(value * 10**places) / 10**places:{sign},.{places}f}".replace("-", "−")
    if ci95 == 0:
        return figure
    return f"{figure} ± {'∞' if ci95 is None else f'{ci95:,.{places}f}'}"


def _estimate(value: float, ci95: float | None, sign: str = "") -> Interval:
    return Interval(value, ci95, with_interval(value, ci95, sign))


def _printed(cell: Cell) -> str:
    if isinstance(cell, Interval):
        return cell.text
    return f"{cell:,}" if isinstance(cell, int) else cell


def _each(logs: Sequence[Log], read: Callable[[Log], Any]) -> Iterator[Any]:
    for log in logs:
        with relying_on(log):
            yield read(log)


def _curve(log: Log, label: str, keys: tuple[str, str], unit: float) -> Curve:
    points = [(p[keys[0]] / unit, p[keys[1]], p["ci95"] or 0) for p in log.content["curve"]]
    return Curve(f" {label}", points)  # Matplotlib leaves out a label that starts with "_"


def _measured(logs: Sequence[Log], curves: Iterator[Curve]) -> list[Curve]:
    found = list(curves)
    for log, curve in zip(logs, found, strict=True):
        if not curve.points:
            raise MalformedError(f"{log.path} has no point on its curve yet. Let the run go on.")
    return found


def _training(logs: Sequence[Log]) -> Chart:
    with relying_on(logs[0]):  # a small game's curve is exact, and for the whole hand
        is_exact = any("mbb_per_hand" in point for point in logs[0].content["curve"])

    def read(log: Log) -> Curve:
        label = f"{log.content['rules']['name']}, {log.content.get('preset', '')}"
        if is_exact:
            label = f"{log.content['rules']['name']}, {log.content['variant']}"
            return _curve(log, label, ("iterations", "mbb_per_hand"), 1)
        return _curve(log, label, ("core_seconds", "mbb_from_turn"), 60)

    caption = "Exploitability from the turn as the blueprint trains, with 95% intervals."
    curves = _measured(logs, _each(logs, read))
    if is_exact:
        caption = "Exploitability as the blueprint trains."
        return Chart(caption, curves, "iterations", "mbb per hand", logarithmic=True)
    return Chart(caption, curves, "core-minutes", "mbb per hand that gets there", logarithmic=True)


def _tuning(logs: Sequence[Log]) -> Chart:
    def read(log: Log) -> Curve:
        label = f"{log.content['bot']}, by {log.content['method']}"
        return _curve(log, label, ("hands", "mbb_per_hand"), 1)

    caption = "The best parameters so far against those at the start, with 95% intervals."
    curves = _measured(logs, _each(logs, read))
    return Chart(caption, curves, "hands of learning", "mbb per hand", logarithmic=False)


def _matches(logs: Sequence[Log]) -> Sheet:
    def read(log: Log) -> list[Cell]:
        first, *others = log.content["bots"]
        names = [bot["name"] for bot in others]
        against = [f"{names.count(n)} × {n}".removeprefix("1 × ") for n in dict.fromkeys(names)]
        won = _estimate(first["mbb_per_hand"], first["ci95"], "+")
        rules, hands = str(log.content["rules"]), int(log.content["hands"])
        return [f"{first['name']} v {', '.join(against)}", rules, hands, won]

    caption = "What the first bot of each match won, with 95% intervals."
    return Sheet(caption, [["match", "rules", "hands", "mbb per hand"], *_each(logs, read)])


def _exploitability(logs: Sequence[Log]) -> Sheet:
    def read(log: Log) -> list[Cell]:
        leaks = log.content["streets"]
        cells: list[Cell] = [
            _estimate(leaks[s]["mbb_per_hand"], leaks[s]["ci95"]) if s in leaks else ""
            for s in STREETS
        ]
        rules = "" if log.content["rules"] == "standard" else f", {log.content['rules']}"
        return [f"{log.content['bot']}{rules}", *cells]

    rows = [["responding from", *STREETS], *_each(logs, read)]
    filled = [column for column in zip(*rows, strict=True) if any(column[1:])]
    caption = (
        "What a best response wins, in mbb per hand dealt, but from the turn or the river a hand "
        "that gets there. Sampled figures have 95% intervals."
    )
    return Sheet(caption, [list(row) for row in zip(*filled, strict=True)])


def _cross_table(logs: Sequence[Log]) -> Sheet:
    def cell(score: Any) -> Cell:
        return _estimate(score["score"], score["ci95"], "+") if score else ""

    with relying_on(logs[0]):
        bots = sorted(logs[0].content["bots"], key=lambda bot: -bot["score"])
        # Many bots would not fit side by side.
        names = [str(bot["name"]) for bot in bots] if len(bots) <= 7 else []
        rows: list[list[Cell]] = [
            [
                f"{bot['rank']}{'=' if bot['tied'] else ''} {bot['name']}",
                cell(bot),
                *(cell(bot["against"].get(name)) for name in names),
            ]
            for bot in bots
        ]
        caption = f"What each row won, in {logs[0].content['unit']}, with 95% intervals."
    return Sheet(caption, [["", "mean", *names], *rows])


_EXHIBITS: dict[str, Callable[[Sequence[Log]], Exhibit]] = {
    CURVE.kind: _training,
    TUNED.kind: _tuning,
    MATCH.kind: _matches,
    EXPLOIT.kind: _exploitability,
    STANDINGS.kind: _cross_table,
}
