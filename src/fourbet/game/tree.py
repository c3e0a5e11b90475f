"""The deep-stacked heads-up betting tree, grown lazily: the engine works out each node once.

This is the tree for code that walks one line at a time. The solver's kernels take the whole tree
as arrays, from `solver/tree.py`.
"""

import functools

from fourbet.cards.notation import Cards
from fourbet.game.actions import CALL, FOLD, RAISE, Action
from fourbet.game.betting import Betting
from fourbet.game.hand import dealt_hand
from fourbet.game.rules import Rules
from fourbet.game.view import View

_PUBLIC = View._fields.index("board") + 1  # where a view's cards end


class Node:
    """A public state of the betting. Nodes are shared by all their users, and never change."""

    def __init__(self, betting: Betting, aggressive: tuple[bool, ...] = (False, False)) -> None:
        self.betting = betting
        self.history, self.street = betting.history, betting.street
        self.seat = betting.seat  # to act; None once the hand is over
        self.folder = betting.folded.index(True) if betting.live == 1 else None
        self.facing_bet = betting.to_call > 0
        self.may_raise = RAISE in betting.legal_actions()
        self.aggressive = aggressive  # by seat: has raised in this hand, and not checked since
        self.stake = min(betting.spent)  # the chips that a player loses by folding now
        self._board_size = betting.rules.board_sizes[betting.street]
        self._children: dict[str, Node] = {}
        if self.seat is not None:
            self._public = dealt_hand(betting, ((), ()), ()).view()[_PUBLIC:]

    def __reduce__(self) -> tuple[object, ...]:
        return node_at, (self.betting.rules, self.history)

    def after(self, move: str) -> "Node":
        """The child for an action or its letter. A raise that is not allowed is a call."""
        if move not in self._children:
            action = CALL if move == RAISE and not self.may_raise else move
            aggressive = tuple(
                action == RAISE or (was and self.facing_bet) if seat == self.seat else was
                for seat, was in enumerate(self.aggressive)
            )
            self._children[move] = Node(self.betting.after(action), aggressive)
        return self._children[move]

    @functools.cached_property
    def choices(self) -> list[tuple[Action, "Node"]]:
        """Each legal action with its child, from fold to raise, but for folding a free check."""
        legal = self.betting.legal_actions()
        return [(each, self.after(each)) for each in legal if self.facing_bet or each is not FOLD]

    @functools.cached_property
    def big_blinds_at_stake(self) -> float:
        """What the loser loses, supposing that any open bet is called."""
        chips = max(self.betting.spent) if self.folder is None else self.stake
        return chips / self.betting.rules.big_blind

    @functools.cached_property
    def later_bets(self) -> list[float]:
        """The bet size of each street to come, in big blinds."""
        rules = self.betting.rules
        return [bet / rules.big_blind for bet in rules.bets[self.street + 1 :]]

    def view(self, hole: Cards, runout: Cards) -> View:
        """What the player to act sees."""
        private = (self.betting.rules, self.seat, hole, runout[: self._board_size])
        return tuple.__new__(View, private + self._public)


@functools.lru_cache(maxsize=8)
def root(rules: Rules) -> Node:
    """The node of the small blind's first decision."""
    return Node(Betting(rules))


def node_at(rules: Rules, history: str) -> Node:
    """The node that a history, such as `rc/cr`, leads to."""
    return functools.reduce(Node.after, history.replace("/", ""), root(rules))
