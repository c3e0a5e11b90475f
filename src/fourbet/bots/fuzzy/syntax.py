"""Read a rules file: its statements may come in any order after the version."""

import contextlib
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from fourbet.bots.fuzzy import vocabulary as words
from fourbet.bots.fuzzy.mamdani import Clause, FuzzySet, Rule
from fourbet.bots.fuzzy.rulebook import Row, Rulebook
from fourbet.bots.fuzzy.statements import Statement, choice_of, statements_in
from fourbet.bots.fuzzy.vocabulary import Plan
from fourbet.errors import MalformedError
from fourbet.text import read_text

VERSION = 2  # version 1 lacks the row for limpers, and a plan's rise and slack
MAX_BYTES = 2**16  # many more rules would slow a decision down
_NARROWEST_OUTPUT = 0.02
_KEYWORDS = {"if", "is", "not", "and", "or", "then"}


def read_rulebook(path: Path) -> Rulebook:
    return parse_rulebook(read_text(path, MAX_BYTES), str(path))


def parse_rulebook(text: str, label: str = "The rules") -> Rulebook:
    """`label` is for messages."""
    if "\0" in text:
        raise MalformedError(f"{label} is not plain text. Save it again as UTF-8.")
    first, *others = statements_in(text) or [Statement(1)]
    with _blaming(label, first):
        _check_version(first)
    draft = _Draft()
    # Rules come last, so that one may stand above the sets that it names.
    for statement in sorted(others, key=lambda each: each.words[0] in ("if", "otherwise")):
        with _blaming(label, statement):
            draft.add(statement)
    for row, cells in words.NEEDED_ROWS.items():
        if row not in draft.rows:
            raise MalformedError(f"{label} has no line for {row}. Add {_form_of(row, cells)}.")
    return draft.finished()


class _Draft:
    def __init__(self) -> None:
        self.sets: defaultdict[str, dict[str, FuzzySet]] = defaultdict(dict)
        self.rules: dict[str, list[Rule]] = {name: [] for name in (*Plan, words.FOLDS, words.BETS)}
        self.bars: dict[Plan, set[Plan]] = {plan: set() for plan in Plan}
        self.rows: dict[str, Row] = {}
        self._lines: dict[str, int] = {}  # of what may be given only once

    def add(self, statement: Statement) -> None:
        by_first = {"if": self._add_rule, "otherwise": self._add_rule}
        by_second = {"is": self._add_set, "bars": self._add_bars, ":": self._add_row}
        first, second, *_ = (*statement.words, "")
        add: Callable[[Statement], None] | None = by_first.get(first) or by_second.get(second)
        if add is None:
            raise MalformedError(
                f"Cannot read {statement.text[:40]!r}. Write a set (INPUT is NAME: ...), a rule "
                "(if ... then ...), a bar (PLAN bars PLAN) or a row (NAME: ...)."
            )
        add(statement)
        if statement.words:
            raise MalformedError(f"{statement.take('')[:40]!r} is left over. Remove it.")

    def finished(self) -> Rulebook:
        return Rulebook(
            {**self.sets, **dict.fromkeys(Plan, self.sets.get(words.DESIRABILITY, {}))},
            {output: tuple(rules) for output, rules in self.rules.items()},
            {plan: tuple(sorted(barred)) for plan, barred in self.bars.items()},
            self.rows,
        )

    def _add_set(self, statement: Statement) -> None:
        variable = statement.name("an input", words.VARIABLES)
        statement.expect("is")
        name = statement.take("the set's name")
        if name in _KEYWORDS or not name.replace("-", "_").isidentifier():
            raise MalformedError(f"{name[:40]!r} cannot name a set. Choose another word.")
        statement.expect(":")
        self._claim(f"The set '{variable} is {name}'", statement)
        corners = []
        while statement.words:
            corners.append(statement.number(variable, words.VARIABLES[variable]))
        if len(corners) not in (3, 4) or any(a > b for a, b in itertools.pairwise(corners)):
            raise MalformedError("Give a set three or four corners, from the lowest up.")
        is_output = variable in (words.DESIRABILITY, words.CHANCE)
        if is_output and corners[-1] - corners[0] < _NARROWEST_OUTPUT:
            raise MalformedError(f"Make a set of {variable} {_NARROWEST_OUTPUT} wide or more.")
        self.sets[variable][name] = FuzzySet(*corners[:2], *corners[-2:])

    def _add_rule(self, statement: Statement) -> None:
        alternatives: list[list[Clause]] = []
        joint = statement.expect("if", "otherwise")
        while joint not in ("then", "otherwise"):
            if joint != "and":
                alternatives.append([])
            alternatives[-1].append(self._clause(statement))
            joint = statement.expect("and", "or", "then")
        output = statement.name("a plan, folds or bets", self.rules)
        is_plan = isinstance(output, Plan)
        inputs = words.PLAN_INPUTS if is_plan else words.FORECAST_INPUTS
        for variable, *_ in itertools.chain(*alternatives):
            if variable not in inputs:
                raise MalformedError(f"{output} cannot depend on {variable}. {choice_of(inputs)}")
        statement.expect("is")
        name = self._set_name(statement, words.DESIRABILITY if is_plan else words.CHANCE)
        if not alternatives:
            self._claim(f"An otherwise for {output}", statement)
        condition = tuple(map(tuple, alternatives))
        self.rules[output].append(
            Rule(condition, output, name, statement.first_line, statement.text)
        )

    def _clause(self, statement: Statement) -> Clause:
        variable = statement.name("an input", words.PLAN_INPUTS | words.FORECAST_INPUTS)
        statement.expect("is")
        negated = statement.skip("not")
        return Clause(variable, self._set_name(statement, variable), negated)

    def _set_name(self, statement: Statement, variable: str) -> str:
        if variable not in self.sets:
            raise MalformedError(f"{variable} has no sets. Add '{variable} is NAME: CORNERS'.")
        return statement.name(f"a set of {variable}", self.sets[variable])

    def _add_bars(self, statement: Statement) -> None:
        barred = self.bars[statement.name("a plan", Plan)]
        statement.expect("bars")
        barred.add(statement.name("a plan", Plan))
        while statement.words:
            statement.skip("and")
            barred.add(statement.name("a plan", Plan))
        if Plan.FREE_RIDE in barred:
            raise MalformedError("FreeRide is the last resort, so nothing can bar it. Remove it.")

    def _add_row(self, statement: Statement) -> None:
        name = statement.name("a position, a street or a plan", words.ROWS)
        statement.expect(":")
        self._claim(f"The row for {name}", statement)
        cells, row = words.ROWS[name], dict[str, float]()
        while statement.words:
            cell = statement.name(f"a setting of {name}", cells)
            if cell in row:
                raise MalformedError(f"It sets {cell} twice. Remove one.")
            row[cell] = statement.number(cell, cells[cell])
        if missing := [cell for cell in cells if cell not in {*row, *words.OPTIONAL_SETTINGS}]:
            raise MalformedError(f"It lacks {missing[0]}. Write {_form_of(name, cells)}.")
        if name == words.LIMPERS and row["from"] >= row["to"]:
            raise MalformedError("Make 'from' less than 'to'.")
        self.rows[name] = row

    def _claim(self, what: str, statement: Statement) -> None:
        if (line := self._lines.setdefault(what, statement.line)) != statement.line:
            raise MalformedError(f"{what} is on line {line} already. Remove one of them.")


def _check_version(statement: Statement) -> None:
    found = re.fullmatch(r"version (?:: )?([1-9]\d{0,5})", " ".join(statement.words))
    if not found:
        raise MalformedError(f"Fuzzy rules start with 'version {VERSION}'. Put that line first.")
    if int(found[1]) > VERSION:
        raise MalformedError(
            f"It is from a newer fourbet (version {found[1]}; this release reads up to {VERSION}). "
            "Upgrade fourbet to open it."
        )


@contextlib.contextmanager
def _blaming(label: str, statement: Statement) -> Iterator[None]:
    try:
        yield
    except MalformedError as error:
        raise MalformedError(f"{label}, line {statement.line}: {error}") from None


def _form_of(row: str, cells: Iterable[str]) -> str:
    needed = (f"{cell} N" for cell in cells if cell not in words.OPTIONAL_SETTINGS)
    return f"'{row}: {', '.join(needed)}'"
