"""The `fourbet` command. A command's module is imported only when it runs."""

import io
import logging
import sys
from collections.abc import Sequence
from importlib.metadata import version

from cyclopts import App

from fourbet.blas import use_one_blas_thread
from fourbet.cli.mishaps import ending_cleanly
from fourbet.text import printable

# Each command is the function of its name in the module of its name; `train x` is `train_x`.
COMMANDS = {
    "match": "Play bots against each other, and say who won by how much.",
    "play": "Play against a bot in the terminal.",
    "advise": "Show the agent's mix for one spot.",
    "solve": "Solve a flop, turn or river between two ranges.",
    "exploit": "Measure how much a best response wins from a bot.",
    "tournament": "Play a round robin, and rank the bots.",
    "starter": "Write a course bot that searches, to start from.",
    "check": "Tell a bot's author what is wrong with it.",
    "pack": "Zip your own bot and report as the course takes them, and check the zip.",
    "export": "Write the agent as a submission for the course.",
    "tune": "Learn a bot's parameters by self-play.",
    "odds": "Work out the chances of hands and ranges.",
    "stats": "Sum up each player in hand histories.",
    "review": "Price your decisions in hand histories, and find your leaks.",
    "drill": "Practise one kind of spot, and have each answer graded.",
    "convert": "Write hand histories as PHH or ACPC logs.",
    "report": "Make a paper from your text and the logs of your runs.",
    "acpc": "Play on an ACPC dealer.",
    "serve": "Play, study and run a class ladder in the browser.",
}
TRAINERS = {
    "blueprint": "Train a heads-up blueprint by self-play.",
    "book": "Solve every flop, for champion to play heads-up.",
    "opponent": "Fit the opponent net to hand histories.",
}
LADDER_COMMANDS = {
    "bots": "Write each team's latest bot to a folder.",
    "backup": "Copy the server's database, even while it runs.",
    "restore": "Put a backup in the place of the server's database.",
}


def build_app() -> App:
    app = App(
        name="fourbet",
        help="Play, train and measure limit Texas hold'em bots.",
        version=lambda: version("fourbet"),
        result_action="return_value",
    )
    for name, summary in COMMANDS.items():
        app.command(f"fourbet.cli.{name}:{name}", name=name, help=summary)
    train = app.command(App(name="train", help="Train a bot's weights."))
    for name, summary in TRAINERS.items():
        train.command(f"fourbet.cli.train_{name}:train_{name}", name=name, help=summary)
    ladder = app.command(App(name="ladder", help="Look after a class ladder, on its server."))
    for name, summary in LADDER_COMMANDS.items():
        ladder.command(f"fourbet.cli.ladder:{name}", name=name, help=summary)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    use_one_blas_thread()
    _show_notices()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    with ending_cleanly():
        build_app()(arguments, exit_on_error=False, print_error=False)


class _NoticeHandler(logging.StreamHandler):  # type: ignore[type-arg]
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record), keep="\n\t")


def _show_notices() -> None:
    logger = logging.getLogger("fourbet")
    logger.setLevel(logging.INFO)
    logger.handlers = [_NoticeHandler()]
