"""`fourbet acpc`"""

import math
from typing import Annotated

import numpy as np
from cyclopts import Parameter, validators

from fourbet.arena.statistics import Sample, estimate
from fourbet.bots.catalog import recipe_for
from fourbet.bridges.acpc.client import play_on_dealer
from fourbet.cli.options import (
    JsonOption,
    PythonOption,
    RulesOption,
    SeedOption,
    ThinkOption,
    choose_seed,
)
from fourbet.cli.output import counted, notices, plus_minus, print_json, results, signed
from fourbet.cli.seating import report_faults
from fourbet.game.gamedef import find_game
from fourbet.game.rules import require_holdem


def acpc(
    host: str,
    port: Annotated[int, Parameter(validator=validators.Number(gte=1, lte=65535))],
    /,
    *,
    bot: str = "blueprint",
    rules: RulesOption = "standard",
    think_ms: ThinkOption = None,
    python: PythonOption = None,
    seed: SeedOption = None,
    json: JsonOption = False,
) -> None:
    """Play on an ACPC dealer.

    Parameters
    ----------
    host
        The machine on which the dealer runs.
    port
        One of the ports that the dealer prints, one for each seat.
    bot
        A built-in name, a trained file, or your own as PATH or PATH:Class.
    """
    recipe, game, seed = recipe_for(bot, python, think_ms), find_game(rules), choose_seed(seed)
    require_holdem(game.rules)
    with notices.status("Waiting for the dealer") as status:
        winnings, tally = play_on_dealer(
            host, port, recipe, game, seed, lambda done: status.update(f"Playing hand {done + 1:,}")
        )
    report_faults(bot, tally)
    mbb = 1000 * np.array(winnings) / game.rules.big_blind
    rate = estimate([Sample(mbb, np.ones(len(mbb)))], memoryless=True)
    ci95 = rate.half_width()
    if json:
        print_json(
            {
                "name": bot,
                "seed": seed,
                "hands": len(winnings),
                "chips": sum(winnings),
                "mbb_per_hand": rate.mean,
                "ci95": ci95 if math.isfinite(ci95) else None,
                "timeouts": tally.timeouts,
                "errors": tally.errors,
            }
        )
    else:
        results.print(
            f"{bot}: {signed(sum(winnings))} chips in {counted(len(winnings), 'hand')}, "
            f"{signed(rate.mean)} {plus_minus(ci95)} mbb per hand (95%), seed {seed}.",
            soft_wrap=True,
        )
