"""Describe what is public, so that a later release can be compared with an earlier one.

To record a release, run this file with that release's Python: `python surface.py > surface.json`.
"""

import dataclasses
import enum
import importlib
import inspect
import json
import pkgutil
import re
import sys
import tempfile
from pathlib import Path

import fourbet

# Named in the manual's prose. Those that its examples import, or an `__all__` lists, are found.
MENTIONED = [
    "fourbet.cards.holes:HOLES",
    "fourbet.opponents.net:OpponentNet",
    *(
        f"fourbet.game.view:{event}"
        for event in "GameStarted HandStarted ActionTaken StreetDealt Showdown HandEnded".split()  # noqa: SIM905
    ),
]


def public_names(root):
    """Each name that an `__all__` lists or the manual shows, as `module:name`."""
    names = set(MENTIONED)
    for file in root.glob("src/fourbet/**/__init__.py"):
        if "__all__" in file.read_text("utf-8"):
            package = ".".join(file.parent.relative_to(root / "src").parts)
            names |= {f"{package}:{name}" for name in importlib.import_module(package).__all__}
    for page in (root / "README.md", *root.glob("docs/*.md")):
        imports = re.findall(r"from (fourbet\S*) import (\w+(?:, \w+)*)", page.read_text("utf-8"))
        for module, imported in imports:
            names |= {f"{module}:{name}" for name in imported.split(", ")}
    return sorted(names)


def describe(thing):
    """The parameters of a function, or a class's constructor (under "") and members."""
    if not inspect.isclass(thing):
        return {"": parameters(thing)}
    is_built = not issubclass(thing, enum.Enum | Exception) and not vars(thing).get("_is_protocol")
    return {"": parameters(thing) if is_built else None, **members(thing)}


def describe_value(value):
    """The fields and methods of something that a public function takes or returns."""
    fields = dict.fromkeys(name for name in getattr(value, "__dict__", ()) if name[0] != "_")
    order = {"unpacks to": " ".join(value._fields)} if isinstance(value, tuple) else {}
    return fields | members(type(value)) | order


def members(kind):
    found = {}
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("fourbet"):
            found |= dict.fromkeys(inspect.get_annotations(base))
            found |= {name: parameters(getattr(kind, name, None)) for name in vars(base)}
    if dataclasses.is_dataclass(kind):
        found |= dict.fromkeys(field.name for field in dataclasses.fields(kind))
    return {name: found[name] for name in sorted(found) if not name.startswith("_")}


def parameters(thing):
    """Each parameter as `name`, `name=` if it has a default, and `*name` if it is keyword-only."""
    if not (inspect.isfunction(thing) or inspect.ismethod(thing) or inspect.isclass(thing)):
        return None
    try:
        found = inspect.signature(thing).parameters.values()
    except ValueError:
        return None
    return " ".join(
        "*" * (each.kind is each.KEYWORD_ONLY) + each.name + "=" * (each.default is not each.empty)
        for each in found
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD) and each.name != "self"
    )


def breaks(old, new):
    """The ways in which a program written for the description `old` could fail against `new`."""
    found = [f"lost {member}" for member in old if member not in new]
    for member in old.keys() & new.keys():
        if member == "unpacks to":
            found += [f"unpacks to {new[member]}"] * (old[member] != new[member])
        elif old[member] is not None:
            faults = _broken_calls(old[member].split(), (new[member] or "").split())
            found += [f"{member}() {fault}" for fault in faults]
    return found


def _broken_calls(old, new):
    def names(some):
        return [parameter.strip("*=") for parameter in some]

    old_order, new_order = (names(each for each in some if each[0] != "*") for some in (old, new))
    old_needs, new_needs = (names(each for each in some if each[-1] != "=") for some in (old, new))
    yield from (f"lost {name}" for name in names(old) if name not in names(new))
    yield from (f"needs {name}" for name in new_needs if name not in old_needs)
    if new_order[: len(old_order)] != old_order:
        yield "has its parameters in another order"


def values(folder):
    """One of each thing that the public functions take or return, by how a program comes by it."""
    from fourbet.arena.dealer import Table, deals
    from fourbet.arena.exploit import sample_exploitability
    from fourbet.arena.match import play_match
    from fourbet.bots.baselines import Caller
    from fourbet.bots.five_card import formula
    from fourbet.game.five_card import FiveCard
    from fourbet.game.view import HandStarted
    from fourbet.histories.reading import Tally, read_hands
    from fourbet.odds import calculate, hand_strength, rank_starting_hands
    from fourbet.opponents.model import OpponentModel

    class Thrower:
        def act(self, view):
            raise RuntimeError

    rules = fourbet.Rules()
    hand = fourbet.Hand(rules, seed=1)
    for letter in "cc" * 4:
        hand.act(letter)
    table = Table(rules, [Caller(rules), Caller(rules)], hands=1)
    match = play_match([Thrower, "call"], hands=2, raw=True)
    leak = sample_exploitability(Caller, rules, street="river", boards=2, seed=1)
    five_card, _ = FiveCard(seed=3).bet(20, formula)
    (folder / "a.log").write_text("STATE:0:rc/rf:KsKh|AsAh/2c7d9h:20|-20:a|b\nSTATE:1:x\n")
    (folder / "b.txt").write_text("no hands")
    tally = Tally()
    (record,) = read_hands([folder], tally)
    odds = calculate("KcQc", "6c5c", board="2c3d4h9sKd")
    model = OpponentModel(rules)
    model.observe(HandStarted(seat=2, hole=(), players=(0, 1, 2), stacks=(500, 500, 500)))
    return {
        "Hand": hand,
        "Hand.shown()[0]": hand.shown()[0],
        "Hand.shown()[0].made": hand.shown()[0].made,
        "Hand.view()": fourbet.Hand(rules).view(),
        "Table": table,
        "Table.play_hand()": table.play_hand(next(deals(1, 2))),
        "deals()": next(deals(1, 2)),
        "play_match()": match,
        "play_match().bots[0]": match.bots[0],
        "play_match().bots[0].tally": match.bots[0].tally,
        "play_match().bots[0].tally.faults[0]": match.bots[0].tally.faults[0],
        "play_match().rounds[0][0]": match.rounds[0][0],
        "sample_exploitability()": leak,
        "sample_exploitability().leaks['river']": leak.leaks["river"],
        "FiveCard.bet()[0]": five_card,
        "FiveCard.bet()[0].bot": five_card.bot,
        "read_hands()": record,
        "read_hands().seating": record.seating,
        "read_hands().origin": record.origin,
        "Tally.rejected[0]": tally.rejected[0],
        "Tally.unread[0]": tally.unread[0],
        "calculate()": odds,
        "calculate().players[0]": odds.players[0],
        "hand_strength()": hand_strength("AdQc", "3h4cJh2s9d"),
        "rank_starting_hands()[0]": rank_starting_hands(error=0.05, seed=1)[0],
        "OpponentModel.forecast()": model.forecast(),
        "OpponentModel.style()": model.style(0),
    }


def options():
    """The options of each command."""
    from fourbet.cli.app import COMMANDS, TRAINERS, build_app

    found = {}
    for command in (*COMMANDS, *(f"train {name}" for name in TRAINERS)):
        app = build_app()
        for word in command.split():
            app = app[word]
        arguments = app.assemble_argument_collection()
        found[command] = sorted(name for each in arguments for name in each.names if name[0] == "-")
    return found


def routes(folder):
    """The web app's routes, with `{}` for each part that varies."""
    from fastapi.testclient import TestClient

    from fourbet.web.app import create_app
    from fourbet.web.settings import Settings

    with TestClient(create_app(Settings(database=folder / "routes.sqlite"))) as client:
        paths = client.app.openapi()["paths"]
    return sorted(
        f"{method.upper()} {re.sub('{.*?}', '{}', path)}"
        for path, methods in paths.items()
        for method in methods
    )


if __name__ == "__main__":
    names = public_names(Path(fourbet.__file__).parents[2])
    with tempfile.TemporaryDirectory() as scratch:
        surface = {
            "names": {name: describe(pkgutil.resolve_name(name)) for name in names},
            "values": {way: describe_value(each) for way, each in values(Path(scratch)).items()},
            "options": options(),
            "routes": routes(Path(scratch)),
        }
    json.dump(surface, sys.stdout, indent=1)
    print()
