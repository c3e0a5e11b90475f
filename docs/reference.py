"""Write reference.md from the docstrings of the public API: `python docs/reference.py`."""

import ast
import inspect
import pkgutil
import textwrap
from pathlib import Path

import fourbet

PAGE = Path(__file__).with_suffix(".md")
INTRODUCTION = """\
# Python reference

<!-- Written from the docstrings by `python docs/reference.py`. Edit those, not this page. -->

`import fourbet` gives every name that is shown without a module. [From Python](python.md) and [Bots](bots.md)
have examples. A wrong argument raises a `FourbetError`.

| argument | what it takes |
|---|---|
| `bot`, `bots` | any [BOT](bots.md) that a command takes, as text or a `Path`; or a class |
| `rules` | a `Rules`, the name of a rule set, or the path of a `.game` file. `Hand` and `OpponentModel` take only a `Rules` |
| `seed` | a whole number, or `None` for a new one |
| `workers` | a number of cores, `"all"`, or what `open_workers` returns. `None` is this process alone. The odds take only a number, and by default all cores |
| `scheduler` | the address of a [Dask cluster](clusters.md) |
| `progress` | a function, which is told the work done and the total |
| `think_ms`, `python` | the time for a decision of `champion` or `shark`; the interpreter for course bots |
"""  # noqa: E501

EVENTS = ["GameStarted", "HandStarted", "ActionTaken", "StreetDealt", "Showdown", "HandEnded"]
SECTIONS = {
    "Tools": [],  # whatever `fourbet` exports and no other section lists
    "Results": [
        "fourbet.arena.results:MatchResult",
        "fourbet.arena.results:BotResult",
        "fourbet.arena.exploit:Exploitability",
        "fourbet.arena.exploit:Leak",
        "fourbet.histories.record:HandRecord",
        "fourbet.histories.reading:Tally",
    ],
    "The table": ["Table", "Deal", "fourbet.arena.dealer:deals", "fourbet.arena.dealer:PlayedHand"],
    "The game": ["Rules", "Hand", "View", "Action", "Card"],
    "Events": [*EVENTS, "fourbet.game.view:Shown"],
    "Bots": [
        "Bot",
        "fourbet.bots.protocol:Observer",
        "fourbet.bots.protocol:Explainer",
        "fourbet.solver.strategy:Strategy",
        "fourbet.solver.strategy:Grouped",
    ],
    "Cards and odds": [
        "fourbet.cards.notation:parse_cards",
        "fourbet.cards.evaluator:evaluate",
        "fourbet.cards.evaluator:hand_name",
        "fourbet.cards.batch:evaluate_many",
        "fourbet.odds:calculate",
        "fourbet.odds:hand_strength",
        "fourbet.odds:rank_starting_hands",
        "fourbet.odds:parse_range",
    ],
    "Learning": ["fourbet.bridges.rl:HoldemEnv", "fourbet.opponents.model:OpponentModel"],
    "Workers": ["fourbet.workers:open_workers", "fourbet.workers:core_count"],
    "Errors": ["FourbetError", "MalformedError", "IllegalActionError"],
}


def page():
    listed = {name for names in SECTIONS.values() for name in names}
    tools = [name for name in fourbet.__all__ if name not in listed]
    parts = [INTRODUCTION]
    for title, names in (SECTIONS | {"Tools": tools}).items():
        parts += [f"## {title}\n", *map(entry, names)]
    return "\n".join(parts)


def entry(name):
    thing = pkgutil.resolve_name(name if ":" in name else f"fourbet:{name}")
    node, _ = parse(thing)
    parts = [f"### {name.replace(':', '.')}"]
    if isinstance(node, ast.FunctionDef):
        parts.append(code(signature(node.name, node)))
    elif start := next((each for each in methods(node) if each.name == "__init__"), None):
        parts.append(code(signature(node.name, start)))
    if not (text := ast.get_docstring(node)):
        raise ValueError(f"{name} is public, so give it a docstring.")
    parts.append(text)
    if inspect.isclass(thing):
        parts += members(thing)
    return "\n\n".join(parts) + "\n"


def members(kind):
    """A block of the public fields with their notes, and a table of properties and methods."""
    fields, rows = [], []
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("fourbet"):
            node, lines = parse(base)
            fields += described_fields(node, lines)
            for method in methods(node):
                is_property = any("property" in ast.unparse(each) for each in method.decorator_list)
                head = f"{method.name}: {ast.unparse(method.returns)}"
                head = head if is_property else signature(method.name, method)
                if text := ast.get_docstring(method):
                    rows += [f"| `{cell(head)}` | {cell(text)} |"] * (head[0] != "_")
                else:
                    fields.append(head)
    if fields := [field for field in fields if field[0] != "_"]:
        yield "\n".join(["```python", *fields, "```"])
    if rows:
        yield "\n".join(["| member | what it gives or does |", "|---|---|", *rows])


def described_fields(node, lines):
    for member, following in zip(node.body, [*node.body[1:], None], strict=True):
        if isinstance(member, ast.AnnAssign | ast.Assign) and member.end_lineno == member.lineno:
            comment = lines[member.lineno - 1].partition("  # ")[2]
            note = following.value.value if isinstance(following, ast.Expr) else comment
            yield ast.unparse(member).partition(" = field(")[0] + f"  # {note}" * bool(note)


def parse(thing):
    source = textwrap.dedent(inspect.getsource(thing))
    return ast.parse(source).body[0], source.splitlines()


def methods(node):
    return [member for member in node.body if isinstance(member, ast.FunctionDef)]


def signature(name, function):
    """With defaults and the result's type. The introduction says what arguments take."""
    arguments = function.args
    arguments.args = [each for each in arguments.args if each.arg not in ("self", "cls")]
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    result = ast.unparse(function.returns).strip("'")
    return f"{name}({ast.unparse(arguments)})" + (f" -> {result}" if result != "None" else "")


def code(text):
    call, arrow, result = text.partition(" -> ")
    return f"```python\n{textwrap.fill(call, 80, subsequent_indent='    ')}{arrow}{result}\n```"


def cell(text):
    return " ".join(text.split()).replace("|", r"\|")


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
