"""Options that commands share, so that they are spelled and explained alike."""

from typing import Annotated

from cyclopts import Parameter, validators

from fourbet.arguments import choose_seed as choose_seed
from fourbet.errors import MalformedError
from fourbet.game.gamedef import as_holdem
from fourbet.game.rules import Rules

MAX_NUMBER = 10**18  # larger ones do not fit the machine's integers


def _not_huge(kind: object, value: object) -> None:
    if isinstance(value, int) and value > MAX_NUMBER:
        raise ValueError(f"Must be at most {MAX_NUMBER:,}.")


POSITIVE = (validators.Number(gt=0), _not_huge)

RulesOption = Annotated[
    str, Parameter(help="The rule set: standard, handout, nus, umass or an ACPC .game file.")
]
AnyRulesOption = Annotated[
    str,
    Parameter(
        help="The rule set: standard, handout, nus or umass; a small game: kuhn, leduc or flop; "
        "or an ACPC .game file."
    ),
]
SeedOption = Annotated[
    int | None,
    Parameter(
        help="Repeats a run. By default a new one is drawn.", validator=validators.Number(gte=0)
    ),
]
WorkersOption = Annotated[
    int | None, Parameter(help="Cores to use. By default, all.", validator=POSITIVE)
]
SchedulerOption = Annotated[
    str | None, Parameter(help="The address of a Dask scheduler, to run on its workers.")
]
PythonOption = Annotated[
    list[str] | None,
    Parameter(
        help="An interpreter for course bots. Given several, a bot gets the first that loads it.",
        negative=(),
    ),
]
ThinkOption = Annotated[
    float | None,
    Parameter(
        help="Milliseconds for a decision of champion or shark. By default, 100.",
        validator=POSITIVE,
    ),
]
Flag = Annotated[bool, Parameter(negative=())]
CsvOption = Annotated[bool, Parameter(name="--csv", negative=(), help="Print CSV, unrounded.")]
JsonOption = Annotated[bool, Parameter(name="--json", negative=(), help="Print JSON, unrounded.")]


def read_rules(rules: str) -> Rules:
    """The rules of a command that takes no small game."""
    return as_holdem(rules)


def require_one_form(csv: bool, json: bool) -> None:
    if csv and json:
        raise MalformedError("--csv and --json are two forms of one result. Choose one.")
