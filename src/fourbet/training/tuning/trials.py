"""Play a method's trials, many at once."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from fourbet.arena.games import play_game
from fourbet.arena.match import MatchConfig, conclude, in_rounds
from fourbet.arena.results import BotResult
from fourbet.arena.tally import Tally
from fourbet.bots.catalog import recipe_for
from fourbet.bots.recipe import Recipe
from fourbet.game.rules import Rules
from fourbet.training.tuning.method import Trial
from fourbet.workers import Shared, Workers


class _Cast(NamedTuple):
    bot: Recipe
    others: Mapping[str, Recipe]
    rules: Rules


class TrialPlayer:
    """The `play` that a method is given. It counts the hands, and the tuned bot's faults."""

    def __init__(
        self, bot: Recipe, others: Sequence[Recipe], rules: Rules, workers: Workers
    ) -> None:
        self.hands = 0
        self.tally = Tally()
        self.on_trial: Callable[[], None] = lambda: None
        self._workers = workers
        self._cast = workers.share(_Cast(bot, {other.name: other for other in others}, rules))

    def __call__(self, trials: Sequence[Trial]) -> list[list[BotResult]]:
        jobs = [(self._cast, trial) for trial in trials]
        results = []
        for trial, result in zip(trials, self._workers.map(_play_trial, jobs), strict=True):
            results.append(result)
            self.hands += trial.hands
            for player, played in zip(trial.players, result, strict=True):
                if not isinstance(player, str):
                    self.tally.add(played.tally)
            self.on_trial()
        return results


def _play_trial(job: tuple[Shared[_Cast], Trial]) -> list[BotResult]:
    cast, trial = job[0].value, job[1]
    bots = [
        cast.others.get(player) or recipe_for(player)
        if isinstance(player, str)
        else cast.bot.with_options(parameters=player)
        for player in trial.players
    ]
    game_hands = trial.hands if trial.is_one_game else None
    config = MatchConfig(cast.rules, trial.hands, trial.seed, game_hands)
    rounds = in_rounds(config, len(bots), map(play_game, config.games(bots)))
    return conclude(bots, config, list(rounds)).bots
