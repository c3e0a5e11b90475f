"""How many chips each seat owed to the cards, at a table of any size, with every card in view.

Each deal moves the seats' shares of the pots, by nothing on average. So taking those moves out of
a player's results leaves their mean alone, and most of their swing out.
"""

import functools

import numpy as np
from numpy.typing import NDArray

from fourbet.arena.dealer import Deal
from fourbet.cards.tables import Tables, hole_score, load_tables
from fourbet.game.betting import Betting
from fourbet.game.hand import BOARD_SIZES, dealt_hand
from fourbet.game.pots import Pot, pots
from fourbet.jit import kernel
from fourbet.odds.dealing import BOARD_SIZE, card_mask, key_and_mask, unused_card


def card_luck(
    betting: Betting, deal: Deal, history: str, seed: int, runouts: int = 2000
) -> NDArray[np.float64]:
    """By seat, as `history` is played on `betting`. Each chance is from so many `runouts`."""
    rules, hand, holes = betting.rules, dealt_hand(betting, *deal), np.array(deal.holes, np.uint8)
    tables, state = load_tables(rules.showdown), np.uint64(seed)

    @functools.cache
    def shares(face_up: int, seats: tuple[int, ...]) -> NDArray[np.float64]:
        board = np.array(deal.board[:face_up], np.uint8)
        return _shares_of_pot(tables, holes, np.array(seats), board, runouts, state)

    everyone, face_up = tuple(range(len(holes))), 0
    chips = (betting.pot + sum(rules.bets)) * (shares(0, everyone) - 1 / len(everyone))
    for move in history.replace("/", ""):
        hand.act(move)
        if len(hand.board) == face_up:
            continue
        before, face_up, stakes = face_up, len(hand.board), pots(betting)
        if not hand.is_over:  # the better hand also wins about one bet on each street to come
            stakes.append(Pot(sum(rules.bets[BOARD_SIZES.index(face_up) :]), stakes[-1].seats))
        for pot in stakes:
            chips += pot.chips * (shares(face_up, pot.seats) - shares(before, pot.seats))
    return chips


@kernel
def _shares_of_pot(
    tables: Tables,
    holes: NDArray[np.uint8],
    live: NDArray[np.intp],
    board: NDArray[np.uint8],
    runouts: int,
    state: np.uint64,
) -> NDArray[np.float64]:
    _, held = key_and_mask(tables, holes.ravel())
    shown_key, shown_mask = key_and_mask(tables, board)
    boards = 1 if len(board) == BOARD_SIZE else runouts
    shares, scores = np.zeros(len(holes)), np.zeros(len(holes), np.int64)
    for _ in range(boards):
        key, mask, best, winners = shown_key, shown_mask, 0, 0
        for _card in range(BOARD_SIZE - len(board)):
            state, card = unused_card(state, held | mask)
            key += tables.keys[card]
            mask += card_mask(card)
        for seat in live:
            scores[seat] = hole_score(tables, key, mask, holes[seat, 0], holes[seat, 1])
            best = max(best, scores[seat])
        for seat in live:
            winners += scores[seat] == best
        for seat in live:
            shares[seat] += (scores[seat] == best) / (winners * boards)
    return shares
