"""The values of a street's leaves: folds, showdowns, and calls that lead to the next street.

Each kernel reads the opponent's `reach` and writes the traverser's `cfv`, both as [column,
sequence] of vectors. Card removal takes linear time: the reach that a hand does not block is the
whole, less the sums for each of its two cards, plus its twin, which both those sums took out.
"""

from fourbet.jit import inlined, lean_kernel
from fourbet.solver.lanes import NARROW, Floats, Lanes, add_to, store
from fourbet.solver.lanes import load_narrow as load
from fourbet.solver.lanes import spread_narrow as spread
from fourbet.solver.search.hands import Columns
from fourbet.solver.search.lines import CHECK, StreetStakes

SUM_ROWS = 53  # of scratch space: one for each card class, and the last for all hands
_ALL = SUM_ROWS - 1


@lean_kernel
def fold_values(
    stakes: StreetStakes,
    block: int,
    own: Columns,
    other: Columns,
    reach: Floats,
    sums: Floats,
    cfv: Floats,
) -> None:
    """The leaves of a street before the river, but for the calls."""
    cap, spent = len(stakes.bets) - 1, load(stakes.spent, block)
    sequences = 3 * cap + 1
    _clear(sums, sequences)
    for column in range(other.counts[0]):
        _count(other, 0, column, reach, sums, sequences)
    for column in range(own.counts[0]):
        at, blockers = column * sequences, _blockers(own, 0, column, sequences)
        twin, share = own.twins[0, column] * sequences, own.shares[0, column, 2]
        store(cfv, at + CHECK, spread(0.0))
        for bets in range(1, cap + 1):
            bet, stake = 3 * bets - 2, spent + stakes.bets[bets - 1]
            raised = _unblocked(sums, blockers, bet) + load(reach, twin + bet) * share
            folded = _unblocked(sums, blockers, bet + 1) + load(reach, twin + bet + 1) * share
            store(cfv, at + bet, folded * stake)
            store(cfv, at + bet + 1, raised * (stake * -1.0))
            store(cfv, at + bet + 2, spread(0.0))


@lean_kernel
def showdown_values(
    stakes: StreetStakes,
    block: int,
    own: Columns,
    other: Columns,
    board: int,
    reach: Floats,
    sums: Floats,
    cfv: Floats,
) -> None:
    """All the leaves of the river, in one sweep from the weakest hands to the strongest.

    A hand's margin is the reach that it beats less the reach that beats it. That equals the
    weaker reach, plus the reach that is no stronger, less all the reach.
    """
    cap, spent = len(stakes.bets) - 1, load(stakes.spent, block)
    sequences, count, opposing = 3 * cap + 1, own.counts[board], other.counts[board]
    _clear(sums, sequences)
    start = counted = 0
    while start < count:
        score, stop = own.scores[board, start], start
        while counted < opposing and other.scores[board, counted] < score:
            _count(other, board, counted, reach, sums, sequences)
            counted += 1
        while stop < count and own.scores[board, stop] == score:
            at, blockers = stop * sequences, _blockers(own, board, stop, sequences)
            store(cfv, at + CHECK, _unblocked(sums, blockers, CHECK))
            for bet in range(1, 3 * cap, 3):  # a raise meets a call, and a call meets a raise
                store(cfv, at + bet, _unblocked(sums, blockers, bet + 2))
                store(cfv, at + bet + 2, _unblocked(sums, blockers, bet))
            stop += 1
        while counted < opposing and other.scores[board, counted] == score:
            _count(other, board, counted, reach, sums, sequences)
            counted += 1
        for column in range(start, stop):
            at, blockers = column * sequences, _blockers(own, board, column, sequences)
            add_to(cfv, at + CHECK, _unblocked(sums, blockers, CHECK))
            for bet in range(1, 3 * cap, 3):
                add_to(cfv, at + bet, _unblocked(sums, blockers, bet + 2))
                add_to(cfv, at + bet + 2, _unblocked(sums, blockers, bet))
        start = stop
    for column in range(counted, opposing):
        _count(other, board, column, reach, sums, sequences)

    for column in range(count):
        at, blockers = column * sequences, _blockers(own, board, column, sequences)
        twin, share = own.twins[board, column] * sequences, own.shares[board, column, 2]
        store(cfv, at + CHECK, (load(cfv, at + CHECK) - _unblocked(sums, blockers, CHECK)) * spent)
        for bets in range(1, cap + 1):
            bet = 3 * bets - 2
            before, after = spent + stakes.bets[bets - 1], spent + stakes.bets[bets]
            raised, called = _unblocked(sums, blockers, bet), _unblocked(sums, blockers, bet + 2)
            folded = _unblocked(sums, blockers, bet + 1) + load(reach, twin + bet + 1) * share
            store(cfv, at + bet, folded * before + (load(cfv, at + bet) - called) * after)
            store(cfv, at + bet + 1, (raised + load(reach, twin + bet) * share) * (before * -1.0))
            store(cfv, at + bet + 2, (load(cfv, at + bet + 2) - raised) * after)


@lean_kernel
def bucket_showdown_values(
    stakes: StreetStakes, block: int, buckets: int, reach: Floats, cfv: Floats
) -> None:
    """The leaves of a river on which both players have the same buckets, and block nothing."""
    cap, spent = len(stakes.bets) - 1, load(stakes.spent, block)
    sequences = 3 * cap + 1
    end = buckets * sequences
    for bets in range(1, cap + 1):
        bet = 3 * bets - 2
        before, after = spent + stakes.bets[bets - 1], spent + stakes.bets[bets]
        raised = folded = called = spread(0.0)
        for at in range(bet, end, sequences):
            raised += load(reach, at)
            folded += load(reach, at + 1)
            called += load(reach, at + 2)
        # These start as the values of a hand that loses to all, and rise as it passes each bucket.
        raising, calling = folded * before - called * after, raised * (after * -1.0)
        folding = raised * (before * -1.0)
        for at in range(bet, end, sequences):
            store(cfv, at, raising + load(reach, at + 2) * after)
            store(cfv, at + 1, folding)
            store(cfv, at + 2, calling + load(reach, at) * after)
            raising += load(reach, at + 2) * (after + after)
            calling += load(reach, at) * (after + after)
    checking = spread(0.0)
    for at in range(CHECK, end, sequences):
        checking -= load(reach, at) * spent
    for at in range(CHECK, end, sequences):
        store(cfv, at, checking + load(reach, at) * spent)
        checking += load(reach, at) * (spent + spent)


@lean_kernel
def pass_calls(
    stakes: StreetStakes, block: int, lines: int, position: int, reach: Floats, onward: Floats
) -> None:
    """Write the reach of the player in `position` into `onward` [column, next street's lane].

    The padding of the last block spills into other lines, so that block must be passed first.
    """
    cap = len(stakes.bets) - 1
    for column in range(len(onward)):
        for leaf in range(2 * cap + 1):
            at = column * (3 * cap + 1) + _sequence_into(leaf, position)
            store(onward, (column, leaf * lines + block * NARROW), load(reach, at))


@lean_kernel
def add_call_values(
    stakes: StreetStakes, block: int, lines: int, position: int, following: Floats, cfv: Floats
) -> None:
    """Add the values from `following` [column, next street's lane] to the traverser's."""
    cap = len(stakes.bets) - 1
    for column in range(len(following)):
        for leaf in range(2 * cap + 1):
            at = column * (3 * cap + 1) + _sequence_into(leaf, position)
            add_to(cfv, at, load(following, (column, leaf * lines + block * NARROW)))


@inlined
def _sequence_into(leaf: int, position: int) -> int:
    """A player's last action on one of `Lines.call_paths`."""
    if leaf == 0:
        return CHECK
    bets, caller = (leaf + 1) // 2, (leaf + 1) % 2
    return 3 * bets if caller == position else 3 * bets - 2


@inlined
def _clear(sums: Floats, sequences: int) -> None:
    for at in range(SUM_ROWS * sequences):
        store(sums, at, spread(0.0))


@inlined
def _count(
    hands: Columns, board: int, column: int, reach: Floats, sums: Floats, sequences: int
) -> None:
    first, second = hands.cards[board, column, 0], hands.cards[board, column, 1]
    for sequence in range(sequences):
        weight = load(reach, column * sequences + sequence)
        add_to(sums, _ALL * sequences + sequence, weight)
        add_to(sums, first * sequences + sequence, weight)
        add_to(sums, second * sequences + sequence, weight)


_Blockers = tuple[int, int, int, Lanes, Lanes]


@inlined
def _blockers(hands: Columns, board: int, column: int, sequences: int) -> _Blockers:
    """Where in the sums to find all hands and a column's two cards, and those cards' shares."""
    return (
        _ALL * sequences,
        hands.cards[board, column, 0] * sequences,
        hands.cards[board, column, 1] * sequences,
        spread(hands.shares[board, column, 0]),
        spread(hands.shares[board, column, 1]),
    )


@inlined
def _unblocked(sums: Floats, blockers: _Blockers, sequence: int) -> Lanes:
    whole, first, second, first_share, second_share = blockers
    rest = load(sums, whole + sequence) - load(sums, first + sequence) * first_share
    return rest - load(sums, second + sequence) * second_share
