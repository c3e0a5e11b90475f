"""CFR on a small game, for a program that owns the loop and looks inside."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fourbet.arguments import PathLike, as_path, choose_seed, whole_number
from fourbet.cards.notation import CardsLike, format_cards
from fourbet.errors import FourbetError, MalformedError
from fourbet.game.actions import ACTIONS
from fourbet.game.gamedef import RulesLike, as_rules
from fourbet.game.hand import parse_deal
from fourbet.solver.abstraction.small import Lossless, small_abstraction
from fourbet.solver.best_response.responder import Responder
from fourbet.solver.blueprint import Bucketed
from fourbet.solver.cfr.solver import Learner, Solver, default_variant, new_tables
from fourbet.solver.cfr.variant import VariantLike, as_variant
from fourbet.solver.deck import deck_for
from fourbet.solver.lanes import Floats
from fourbet.solver.small_blueprint import SmallBlueprint
from fourbet.solver.tree import betting_tree


class Infoset(NamedTuple):
    """An information set: all that the player to act knows, as in ("Ks", "Qh", "rc/c")."""

    hole: CardsLike
    board: CardsLike = ""
    history: str = ""


class CFR:
    """Counterfactual regret minimisation on a small game, such as `kuhn`, `leduc` or `flop`.

    `variant` is vanilla, cfr+, linear, discounted or a `CFRVariant`. In a game as small as Leduc,
    an iteration is a full traversal for each seat in turn, with no abstraction. In a larger one,
    hands share buckets, and an iteration samples one board from `seed`.
    """

    iterations: int
    """How many have been run."""

    def __init__(
        self, rules: RulesLike, variant: VariantLike | None = None, *, seed: int | None = 0
    ) -> None:
        self.rules = as_rules(rules)
        if self.rules.is_holdem:
            raise MalformedError(
                f"CFR takes a small game, such as 'leduc'. For {self.rules.name}, which is "
                "hold'em, call train_blueprint."
            )
        self._deck, self._streets = deck_for(self.rules), betting_tree(self.rules)
        self._buckets = small_abstraction(self.rules)
        self.variant = default_variant(self._buckets) if variant is None else as_variant(variant)
        self.iterations = 0
        self._rng = np.random.default_rng(choose_seed(seed, minimum=0))
        self._tables = new_tables(self._streets, self._buckets)
        self._solver = Solver(self._streets, self._deck, self._buckets, self._tables, self.variant)

    def iterate(self, count: int = 1) -> None:
        """Run `count` more iterations."""
        for _ in range(whole_number("count", count, 0)):
            number = self.iterations + 1
            if isinstance(self._buckets, Lossless):
                self._solver.traverse(number)
            else:
                self._solver.iterate(range(number, number + 1), self._rng, adversary_share=0)
            self.iterations = number

    def infosets(self) -> Iterator[Infoset]:
        """Every infoset of the game, street by street."""
        deck = self._deck
        holes = [format_cards(deck.faces(hole[: deck.hole_size])) for hole in deck.holes.tolist()]
        for number, street in enumerate(self._streets[: len(self.rules.bets)]):
            for board in deck.boards(number):
                face_up = format_cards(deck.faces(board))
                for hand in np.flatnonzero(deck.live(board)):
                    yield from (Infoset(holes[hand], face_up, each) for each in street.histories)

    def regrets(self, infoset: Sequence[str] | Infoset) -> dict[str, float]:
        """Each action's cumulative regret, in big blinds, as the variant has discounted it."""
        street, texture, row, cluster = self._find(infoset)
        regrets = self._streets[street].by_history(self._tables.regrets[street][texture])
        scale = self._solver.regret_scale(self.iterations)
        return self._by_action(street, row, regrets[row, cluster] * scale)

    def current_strategy(self, infoset: Sequence[str] | Infoset) -> dict[str, float]:
        """Each action's probability in the next iteration, by regret matching."""
        positive = {action: max(regret, 0) for action, regret in self.regrets(infoset).items()}
        total = sum(positive.values())
        return {key: each / total if total else 1 / len(positive) for key, each in positive.items()}

    def average_strategy(self, infoset: Sequence[str] | Infoset) -> dict[str, float]:
        """Each action's probability in the average strategy, which is the one that converges."""
        street, texture, row, cluster = self._find(infoset)
        return self._by_action(street, row, self._average().probs(street, texture)[row, cluster])

    def exploitability(self) -> float:
        """What a best response wins from the average strategy: exact, in mbb per hand."""
        response = Responder(self.rules, self._deck, self._average()).respond(())
        return 1000 * float(response.gains[0, 0])

    def value(self) -> float:
        """What seat 0 wins when both seats play the average strategy, in mbb per hand."""
        if not isinstance(self._buckets, Lossless):
            raise FourbetError(f"{self.rules.name} is too large for an exact value. Play a match.")
        spare = new_tables(self._streets, self._buckets)
        solver = Solver(self._streets, self._deck, self._buckets, spare)
        boards = list(self._deck.boards(len(self._streets) - 1))
        return 1000 * solver.evaluate(self._tables.averages, boards, seat=0)

    def save(self, path: PathLike) -> None:
        """Write the average strategy as a .safetensors file, which is a BOT."""
        file = as_path("path", path)
        if file.suffix != ".safetensors":
            raise MalformedError(f"Give the weights a name that ends in .safetensors, not {file}.")
        average_of(self).save(file)

    def _average(self) -> Bucketed:
        return Learner(self.rules, self._buckets, self._tables)

    def _find(self, infoset: Sequence[str] | Infoset) -> tuple[int, int, int, int]:
        """The infoset's street, texture, row of `histories` and cluster."""
        if not isinstance(infoset, tuple | list) or len(infoset) != 3:
            raise MalformedError(f"Give an infoset as (hole, board, history), not {infoset!r}.")
        (hole,), board = parse_deal(self.rules, [infoset[0]], infoset[1])
        history = str(infoset[2])
        street = history.count("/")
        if street >= len(self.rules.bets) or history not in self._streets[street].index:
            raise MalformedError(f"Nobody is to act after {history!r} in {self.rules.name}.")
        if not hole or len(board) != self._deck.board_sizes[street]:
            raise MalformedError(
                f"After {history!r}, an infoset has hole cards and a board of "
                f"{self._deck.board_sizes[street]}."
            )
        texture, clusters = self._buckets.buckets(self._deck.numbers(board))
        row = self._streets[street].index[history]
        return street, texture, row, int(clusters[self._deck.hand(hole)])

    def _by_action(self, street: int, row: int, numbers: Floats) -> dict[str, float]:
        legal = np.flatnonzero(self._streets[street].legal[row])
        return {ACTIONS[action]: float(numbers[action]) for action in legal}


def average_of(cfr: CFR) -> SmallBlueprint:
    """The average strategy so far, as a blueprint."""
    record = {"variant": str(cfr.variant), "iterations": cfr.iterations}
    return SmallBlueprint.of(cfr._average(), record)
