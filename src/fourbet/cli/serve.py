"""`fourbet serve`"""

import dataclasses
import os
import re
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from fourbet.bots.catalog import recipe_for
from fourbet.bridges.course.submission import find_pythons
from fourbet.cli.options import POSITIVE, Flag, PythonOption, SeedOption, read_rules
from fourbet.cli.output import notices
from fourbet.errors import MalformedError
from fourbet.extras import needs_extra
from fourbet.web.settings import Settings

_TEACHER_TOKEN = "FOURBET_TEACHER_TOKEN"


def serve(
    *bots: Annotated[str, Parameter(name="BOT")],
    port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))] = 8000,
    database: Path = Path("fourbet.sqlite"),
    public: Flag = False,
    host: str | None = None,
    name: Annotated[tuple[str, ...], Parameter(negative=(), show_default=False)] = (),
    ladder_rules: str = Settings.ladder_rules.name,
    ladder_hands: Annotated[
        int, Parameter(validator=validators.Number(gte=20, modulo=2))
    ] = Settings.ladder_hands,
    uploads_a_day: Annotated[int, Parameter(validator=POSITIVE)] = Settings.uploads_a_day,
    final_workers: Annotated[
        int, Parameter(validator=validators.Number(gte=1, lte=1024))
    ] = Settings.final_workers,
    trust_uploads: Flag = False,
    python: PythonOption = None,
    seed: SeedOption = None,
) -> None:
    """Play, study and run a class ladder in the browser.

    Parameters
    ----------
    bots
        Your own bots or trained files, to offer at the tables beside the built-in ones.
    port
        0 takes any free port.
    database
        The file that keeps the games and the ladder. It is made if it is missing.
    public
        Let other machines connect.
    host
        The address to listen on. By default 127.0.0.1, or with --public every address.
    name
        A host name by which others reach this machine. May be repeated.
    ladder_rules
        The rule set of the ladder's matches.
    ladder_hands
        The length of a match for the flag: an even number.
    uploads_a_day
        How many bots a team may upload in 24 hours.
    final_workers
        How many pairings of the ladder's final to play at once: one for each core to spare.
    trust_uploads
        If there is no sandbox, run uploads all the same, with all your rights.
    """
    with needs_extra("web", "fourbet serve"):
        from fourbet.web.server import run

    chosen = os.environ.get(_TEACHER_TOKEN)

    def announce(url: str) -> None:
        print(f"Serving on {url}", flush=True)
        notices.print(f"Everything is kept in {database.resolve()}. Ctrl-C stops.")
        if public and not (host or name):
            notices.print("Others connect with this machine's own address in place of 127.0.0.1.")
        if not chosen:
            link = f"{url}/ladder#token={settings.teacher_token}"
            notices.print(f"To run the ladder as its teacher, open {link}")

    for each in name:
        if not re.fullmatch(r"[\w.-]+", each):
            raise MalformedError(f"--name takes a host name alone, with no port, not {each!r}.")
    guests = tuple(recipe_for(bot, python) for bot in bots)
    settings = Settings(
        bots=guests,
        seed=seed,
        database=database,
        public=public,
        names=name,
        ladder_rules=read_rules(ladder_rules),
        ladder_hands=ladder_hands,
        uploads_a_day=uploads_a_day,
        final_workers=final_workers,
        trust_uploads=trust_uploads,
        python=tuple(each or sys.executable for each in find_pythons(python)),
    )
    if chosen:
        if not re.fullmatch(r"[!-~]{16,}", chosen):
            raise MalformedError(f"{_TEACHER_TOKEN} needs 16 or more ASCII characters, no spaces.")
        settings = dataclasses.replace(settings, teacher_token=chosen)
    run(settings, host or ("0.0.0.0" if public else "127.0.0.1"), port, announce)
