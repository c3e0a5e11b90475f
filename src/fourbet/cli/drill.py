"""`fourbet drill`"""

import contextlib
import itertools
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from rich.table import Table
from rich.text import Text

from fourbet.cards.evaluator import hand_name
from fourbet.cli.coaching import grade, labels_at, show_mix
from fourbet.cli.options import POSITIVE, SeedOption, choose_seed
from fourbet.cli.output import counted, results
from fourbet.cli.person import offers_at, read_action
from fourbet.cli.terminal import Leaving, ask, faces, say
from fourbet.coaching.progress import DrillScore, Progress
from fourbet.coaching.topics import read_topic
from fourbet.game.actions import STREETS, Action
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.positions import position_names
from fourbet.game.view import View
from fourbet.room.scenes import show_script
from fourbet.room.scripts import script_of_view
from fourbet.storage import Format

PROGRESS = Format("drill progress", 1)


def drill(
    *,
    seats: int | None = None,
    position: str | None = None,
    street: str | None = None,
    leak: str | None = None,
    spots: Annotated[int | None, Parameter(validator=POSITIVE)] = None,
    progress: Path = Path("fourbet-drills.json"),
    seed: SeedOption = None,
) -> None:
    """Practise one kind of spot, and have each answer graded.

    Parameters
    ----------
    seats
        The size of the table, from 2 to 10. By default, 6.
    position
        Yours, such as BB, CO or button. By default, any.
    street
        preflop, flop, turn or river. By default, any.
    leak
        One of your leaks, as `fourbet review` names it.
    spots
        Stop after this many. By default, go on until you quit.
    progress
        The file that keeps your scores, and the spots that you missed.
    """
    topic, seed = read_topic(seats, position, street, leak), choose_seed(seed)
    PROGRESS.require_writable(progress)
    kept = _load(progress)
    say(f"{topic.title}. Type a letter and press Enter; q quits.")
    with contextlib.suppress(Leaving, KeyboardInterrupt):
        for number in range(1, spots + 1) if spots else itertools.count(1):
            question = kept.next_question(topic, seed)
            _show_spot(view := question.view(), number, is_back=question in kept.missed)
            action = _ask_action(view)
            kept = _load(progress)  # another terminal may have added to it
            verdict = kept.answer(topic, question, action)
            PROGRESS.save_json(progress, kept.to_json())
            word = Text("Right", "bold green") if verdict["right"] else Text("Wrong", "bold red")
            why: list[str | Text] = (
                [": it ", grade(verdict, labels_at(view))] if verdict["cost"] >= 0.005 else []
            )
            say("  ", word, *why, ".")
            show_mix(view, verdict["thought"])
    if score := kept.scores.get(topic.title):
        _sum_up(score, len(kept.missed), progress)


def _load(path: Path) -> Progress:
    return Progress.from_json(PROGRESS.load_json(path)) if path.exists() else Progress()


def _show_spot(view: View, number: int, *, is_back: bool) -> None:
    position = position_names(view.rules, len(view.stacks))[view.seat]
    again = Text("  (you missed this one before)" * is_back, "dim")
    say(Text(f"\nSpot {number}  ", "bold"), faces(view.hole), f"  {position}", again)
    scenes = show_script(script_of_view(view, number))["scenes"]
    streets = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    for street, size in enumerate(BOARD_SIZES[: view.street + 1]):
        moves = [
            scene["text"]
            for scene in scenes
            if scene["kind"] == "action" and len(scene["board"]) == size
        ]
        story = " ".join(moves) or "You are first to act."
        streets.add_row(STREETS[street].title(), faces(view.board[:size]), story)
    results.print(streets)
    made = f"{hand_name(view.hole + view.board).capitalize()}. " if view.board else ""
    say(f"  {made}The pot is {view.pot}.")


def _ask_action(view: View) -> Action:
    while True:
        if action := read_action(ask(f"  {', '.join(offers_at(view).values())}? "), view):
            return action


def _sum_up(score: DrillScore, missed: int, path: Path) -> None:
    say(
        Text(f"\n{score.right:,} of {score.answered:,} right in this drill so far", "bold"),
        f", at a cost of {score.cost / score.answered:.2f} big blinds a spot. "
        f"{counted(missed, 'missed spot')} will come back. Your progress is in {path}.",
    )
