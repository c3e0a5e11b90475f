"""Playing a mix of actions that was worked out for deep stacks."""

import random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import STARTING_HAND
from fourbet.cards.notation import Cards
from fourbet.cards.ranges import STARTING_HAND_NAMES
from fourbet.errors import FourbetError
from fourbet.game.actions import ACTION_NAMES, RAISE, Action
from fourbet.game.view import View
from fourbet.solver.strategy import Strategy, ask

Mix = tuple[float, float, float]  # the probabilities of fold, call and raise


def require_heads_up(view: View) -> None:
    if len(view.stacks) != 2:
        raise FourbetError(f"This bot plays heads-up only, not at {len(view.stacks)} seats.")


def playable(mix: Mix, view: View) -> Mix:
    """`mix`, calling instead of a raise that it cannot pay in full or that nobody can call."""
    fold, call, bet = mix
    full_raise = view.to_call + view.rules.bets[view.street]
    is_heads_up = len(view.stacks) == 2
    nobody_can_call = is_heads_up and 0 in view.stacks  # with more seats, the raise is not legal
    if RAISE not in view.legal or view.stacks[view.seat] < full_raise or nobody_can_call:
        call, bet = call + bet, 0
    is_invested = view.street > 0 or (not is_heads_up and view.bets[view.seat] > 0)
    if view.to_call == 0 or (is_invested and 2 * view.to_call < view.rules.bets[view.street]):
        fold, call = 0, call + fold  # free, or a short all-in at a fraction of the usual price
    return fold, call, bet


def stated_mixes(
    strategy: Strategy, board: Cards, history: str, live: NDArray[np.bool_], *, may_raise: bool
) -> NDArray[np.float32]:
    """[hand, action] at one decision. A raise that is not allowed is a call."""
    groups, probs = ask(strategy, board, [history], live)
    mixes: NDArray[np.float32] = probs[0].astype(np.float32)
    if not may_raise:
        mixes[:, 1] += mixes[:, 2]
        mixes[:, 2] = 0
    return mixes.take(groups, axis=0)


def draw(mix: Mix, rng: random.Random) -> Action:
    return rng.choices(list(Action), mix)[0]


def describe(mix: Mix) -> dict[str, Any]:
    return {"mix": dict(zip(ACTION_NAMES, mix, strict=True))}


def describe_range(weights: NDArray[np.floating]) -> dict[str, float]:
    """The chance of each starting hand, from weights over HOLES."""
    shares = np.bincount(STARTING_HAND, weights)
    return dict(zip(STARTING_HAND_NAMES, (shares / shares.sum()).tolist(), strict=True))
