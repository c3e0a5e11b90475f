"""A course bot must hear exactly what the real engines were recorded to say."""

import gzip
import json
import re

import pytest

from fourbet import Rules
from fourbet.arena.dealer import Deal, Table
from fourbet.arena.games import seated
from fourbet.bots.catalog import recipe_for
from fourbet.cards.notation import parse_cards

# It spoils each argument once it is written down, and names none as the engines do.
RECORDER = """
import json
from pypokerengine.players import BasePokerPlayer

def record(callback):
    def method(self, *arguments):
        assert all(type(text) is str for text in arguments[-1] if not isinstance(text, dict))
        with open("heard.jsonl", "a") as heard:
            heard.write(json.dumps([callback] + list(arguments)) + "\\n")
        for argument in arguments:
            if isinstance(argument, dict):
                argument.clear()
        return self.script.pop(0) if callback == "declare_action" else None
    return method

class Recorder(BasePokerPlayer):
    script = json.load(open("script.json"))

for name in dir(BasePokerPlayer):
    if name == "declare_action" or name.endswith("_message") and name.startswith("receive"):
        setattr(Recorder, name, record(name))
"""


class Scripted:
    hand = ""

    def act(self, view):
        return self.hand.replace("/", "")[len(view.history.replace("/", ""))]


def read_lines(path):
    with gzip.open(path, "rt") as lines:
        return [json.loads(line) for line in lines]


def without_ids(calls):
    text = json.dumps(calls, sort_keys=True)
    for number, uuid in enumerate(dict.fromkeys(re.findall(r'"[a-z]{22}"', text))):
        text = text.replace(uuid, f'"id{number}"')
    return json.loads(text)


@pytest.mark.parametrize(("course", "version"), [("nus", None), ("umass", None), ("nus", "2.7")])
def test_a_bot_hears_the_recorded_calls(course, version, old_python, course_data, tmp_path):
    recorded = read_lines(course_data / f"{course}-callbacks.jsonl.gz")
    script = [call.pop("returned") for call in recorded if "returned" in call]
    (tmp_path / "script.json").write_text(json.dumps(script))
    (tmp_path / "recorder.py").write_text(RECORDER)
    recipe = recipe_for(str(tmp_path / "recorder.py"), version and old_python(version))
    rules, opponent = Rules.named(course), Scripted()

    with seated(recipe, rules, seed=1) as bot:
        table = Table(rules, [bot, opponent], hands=25, stack=1000, small_blind=1)
        for hand in read_lines(course_data / "callbacks-deals.jsonl.gz"):
            opponent.hand = hand["history"]
            deal = Deal(tuple(map(parse_cards, hand["holes"])), parse_cards(hand["board"]))
            assert list(table.play_hand(deal).net) == hand["net"]

    assert table.tallies()[0].faults == []
    heard = [json.loads(line) for line in (tmp_path / "heard.jsonl").read_text().splitlines()]
    assert without_ids(heard) == without_ids([list(call.values()) for call in recorded])
