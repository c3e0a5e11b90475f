"""One street of one CFR iteration, for a vector of betting lines at a time.

An infoset here is a bucket at one node of one line, and a street's tree is walked for buckets,
not hands. Card removal between two buckets is exact if their hands are equally likely, and so is
always exact for buckets of one hand. Reach probabilities and counterfactual values (cfv) pass
between streets hand by hand, because the hands of one bucket go on to different buckets. They are
held by *row*: a row is a hand, or on the last street, which has no successor, a whole bucket.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.jit import kernel, lean_kernel
from fourbet.solver.lanes import (
    LANES,
    Floats,
    add_to,
    aligned_zeros,
    if_greater,
    load,
    maximum,
    padded,
    spread,
    store,
)
from fourbet.solver.tree import StreetTree

NOBODY = -1
BOTH = 2
_HANDS, _ROWS, _BUCKETS = range(3)


class Update(NamedTuple):
    """CFR's update rule as data: what one walk of one street reads, writes and weights."""

    played: tuple[Floats, Floats]  # by seat: the regrets that set its strategy in this walk
    regrets: tuple[Floats, Floats]  # by seat: [block, cluster, node, lane]
    averages: Floats
    learner: int  # the seat that is updated, or BOTH
    adversary: int  # the seat that best-responds on the last street, or NOBODY
    regret_weight: float
    positive_discount: float  # multiplies each updated regret that is above zero
    negative_discount: float
    average_weight: float


class Workspace(NamedTuple):
    """One thread's scratch space for one street. Buckets are the clusters that the board fills."""

    last: bool
    counts: NDArray[np.int32]  # of live hands, rows and buckets
    row: NDArray[np.int32]  # by live hand
    bucket: NDArray[np.int32]  # by row
    cluster: NDArray[np.int32]  # by bucket
    size: Floats  # by bucket: its hands
    card_share: Floats  # [card, bucket]: the share of its hands that hold the card
    compatible: Floats  # [bucket, bucket]: the probability that two such hands share no card
    showdown_matrix: Floats  # the same, negative where the first bucket loses, and zero for a tie
    reach: Floats  # [seat, row, line] as the street begins
    value: Floats  # [seat, row, line]: a hand's counterfactual value as the street begins
    bucket_reach: Floats  # [seat, slot, bucket, lane]: summed reach. A slot keeps one block's walk.
    policy: Floats  # [slot, bucket, node, lane]: the probability of the action into the node
    own_reach: Floats  # [seat, slot, bucket, node, lane]: that seat's reach within the street
    cfv: Floats  # [bucket, node, lane]: a hand's counterfactual value, for one seat and block
    arriving: Floats  # [bucket, lane]: scratch space for one leaf


def new_workspace(tree: StreetTree, hands: int, clusters: int, last: bool) -> Workspace:
    nodes, lines = tree.legal_mask.shape
    buckets = padded(clusters)
    rows, slots = (buckets, 1) if last else (hands, lines // LANES)
    # Tightly packed lines are reached by vectors that overhang the end.
    width = lines + LANES
    return Workspace(
        last=last,
        counts=np.zeros(3, np.int32),
        row=np.zeros(hands, np.int32),
        bucket=np.zeros(rows, np.int32),
        cluster=np.zeros(buckets, np.int32),
        size=aligned_zeros(buckets),
        card_share=aligned_zeros(52, buckets),
        compatible=aligned_zeros(buckets, buckets),
        showdown_matrix=aligned_zeros(buckets, buckets),
        reach=aligned_zeros(2, rows, width),
        value=aligned_zeros(2, rows, width),
        bucket_reach=aligned_zeros(2, slots, buckets, LANES),
        policy=aligned_zeros(slots, buckets, nodes, LANES),
        own_reach=aligned_zeros(2, slots, buckets, nodes, LANES),
        cfv=aligned_zeros(buckets, nodes, LANES),
        arriving=aligned_zeros(buckets, LANES),
    )


@kernel
def assign_buckets(
    work: Workspace,
    holes: NDArray[np.uint8],
    live: NDArray[np.bool_],
    clusters: NDArray[np.uint8],
    scores: NDArray[np.uint16],
) -> None:
    """Put the live hands in their buckets, and fill `compatible` and `showdown_matrix`."""
    bucket_of = np.full(len(work.cluster), -1)
    strength = np.zeros(len(work.cluster))
    work.size.fill(0)
    work.card_share.fill(0)
    hands = buckets = 0
    for hole in range(len(holes)):
        if not live[hole]:
            continue
        if bucket_of[clusters[hole]] < 0:
            bucket_of[clusters[hole]], work.cluster[buckets] = buckets, clusters[hole]
            buckets += 1
        bucket = bucket_of[clusters[hole]]
        work.size[bucket] += 1
        work.card_share[holes[hole, 0], bucket] += 1
        work.card_share[holes[hole, 1], bucket] += 1
        strength[bucket] += scores[hole]
        work.row[hands] = bucket if work.last else hands
        work.bucket[work.row[hands]] = bucket
        hands += 1
    work.counts[_HANDS], work.counts[_BUCKETS] = hands, buckets
    work.counts[_ROWS] = buckets if work.last else hands
    _remove_cards(work)
    if work.last:
        for first in range(buckets):
            for second in range(buckets):
                lead = strength[first] * work.size[second] - strength[second] * work.size[first]
                work.showdown_matrix[first, second] = np.sign(lead) * work.compatible[first, second]


@lean_kernel
def _remove_cards(work: Workspace) -> None:
    share, buckets = work.card_share, work.counts[_BUCKETS]
    for start in range(0, buckets, LANES):
        size = maximum(load(work.size, (start,)), 1.0)
        for card in range(len(share)):
            store(share, (card, start), load(share, (card, start)) / size)
    for first in range(buckets):
        work.compatible[first].fill(1)
        for card in range(len(share)):
            if share[card, first]:
                for start in range(0, buckets, LANES):
                    add_to(
                        work.compatible,
                        (first, start),
                        load(share, (card, start)) * -share[card, first],
                    )
        work.compatible[first, first] += 1 / work.size[first]  # a hand blocked itself twice


@lean_kernel
def start_reach(work: Workspace) -> None:
    """Give every hand a reach of 1 as the first street begins."""
    for row in range(work.counts[_ROWS]):
        work.reach[0, row, 0] = work.reach[1, row, 0] = work.size[row] if work.last else 1


@lean_kernel
def root_value(work: Workspace, seat: int) -> float:
    """The sum of the seat's counterfactual values as the first street begins."""
    total = 0.0
    for row in range(work.counts[_ROWS]):
        total += work.value[seat, row, 0] * work.reach[seat, row, 0]
    return total


@lean_kernel
def forward_reach(tree: StreetTree, work: Workspace, update: Update, following: Workspace) -> None:
    """Carry both seats' reach through this street to the next."""
    if following.last:
        following.reach.fill(0)
    for block in range(work.policy.shape[0]):
        _match_regrets(tree, work, update, block, block)
        for seat in range(2):
            _propagate(tree, work, seat, block, block)
            for hand in range(work.counts[_HANDS]):
                bucket, row = work.bucket[hand], following.row[hand]
                reach = load(work.reach, (seat, hand, block * LANES))
                for place in range(len(tree.call_leaves)):
                    line = place * tree.stride + block * LANES
                    onward = reach * load(
                        work.own_reach, (seat, block, bucket, tree.call_leaves[place])
                    )
                    if following.last:
                        add_to(following.reach, (seat, row, line), onward)
                    else:  # the zeros that overhang are overwritten by the next place
                        store(following.reach, (seat, row, line), onward)


@lean_kernel
def solve_last_street(tree: StreetTree, work: Workspace, update: Update) -> None:
    """Walk the last street down and up again, a block at a time, so that it stays in the cache."""
    first = 1 if update.adversary == 1 or update.learner == 1 else 0
    for block in range(tree.legal_mask.shape[1] // LANES):
        _match_regrets(tree, work, update, block, 0)
        _propagate(tree, work, 1 - first, block, 0)
        for seat in (first, 1 - first):
            if update.learner == 1 - seat:
                continue
            _value_folds(tree, work, seat, block, 0)
            for leaf in tree.call_leaves:
                _value_leaf(tree, work, work.showdown_matrix, (1 - seat, block, 0, leaf), 1.0)
            if seat == update.adversary:
                _best_respond(tree, work, seat, block)
            if seat == first:
                _propagate(tree, work, seat, block, 0)
            _back_up(tree, work, seat, 0)
            if seat != update.adversary:
                _update_regrets(tree, work, update, seat, block, 0)
            for bucket in range(work.counts[_BUCKETS]):
                store(work.value, (seat, bucket, block * LANES), load(work.cfv, (bucket, 0)))


@lean_kernel
def backward_values(
    tree: StreetTree, work: Workspace, update: Update, following: Workspace
) -> None:
    """Update regrets from the next street's cfvs, and leave this street's for the one before."""
    for block in range(work.policy.shape[0]):
        for seat in range(2):
            if update.learner == 1 - seat:
                continue
            _value_folds(tree, work, seat, block, block)
            _value_calls(tree, work, following, seat, block)
            _back_up(tree, work, seat, block)
            _update_regrets(tree, work, update, seat, block, block)


@lean_kernel
def _match_regrets(
    tree: StreetTree, work: Workspace, update: Update, block: int, slot: int
) -> None:
    """Regret matching: play in proportion to positive regret, or uniformly if there is none."""
    line = block * LANES
    for node in tree.decisions:
        start, stop = tree.first_child[node], tree.first_child[node + 1]
        regrets = update.played[tree.actor[start]]
        moves = spread(0.0)
        for child in range(start, stop):
            moves += load(tree.legal_mask, (child, line))
        even = spread(1.0) / maximum(moves, 1.0)
        for bucket in range(work.counts[_BUCKETS]):
            cluster = work.cluster[bucket]
            total = spread(0.0)
            for child in range(start, stop):
                total += maximum(load(regrets, (block, cluster, child)), 0.0)
            scale = spread(1.0) / total
            for child in range(start, stop):
                matched = maximum(load(regrets, (block, cluster, child)), 0.0) * scale
                uniform = even * load(tree.legal_mask, (child, line))
                store(
                    work.policy, (slot, bucket, child), if_greater(total, 1e-20, matched, uniform)
                )


@lean_kernel
def _propagate(tree: StreetTree, work: Workspace, seat: int, block: int, slot: int) -> None:
    """Sum the seat's reach by bucket, and multiply its policy down the street's tree."""
    buckets = work.counts[_BUCKETS]
    for bucket in range(buckets):
        store(work.bucket_reach, (seat, slot, bucket), 0.0)
        store(work.own_reach, (seat, slot, bucket, 0), 1.0)
    for row in range(work.counts[_ROWS]):
        add_to(
            work.bucket_reach,
            (seat, slot, work.bucket[row]),
            load(work.reach, (seat, row, block * LANES)),
        )
    for node in range(1, len(tree.parent)):
        parent, moved = tree.parent[node], tree.actor[node] == seat
        for bucket in range(buckets):
            own_reach = load(work.own_reach, (seat, slot, bucket, parent))
            if moved:
                own_reach *= load(work.policy, (slot, bucket, node))
            store(work.own_reach, (seat, slot, bucket, node), own_reach)


@lean_kernel
def _value_folds(tree: StreetTree, work: Workspace, seat: int, block: int, slot: int) -> None:
    for leaf in tree.folds:
        sign = -1.0 if tree.actor[leaf] == seat else 1.0
        _value_leaf(tree, work, work.compatible, (1 - seat, block, slot, leaf), sign)


@lean_kernel
def _value_leaf(
    tree: StreetTree,
    work: Workspace,
    outcomes: Floats,
    where: tuple[int, int, int, int],
    sign: float,
) -> None:
    """Set a leaf's cfvs: the stake, times `outcomes` [bucket, bucket], times the opposing reach."""
    opponent, block, slot, leaf = where
    buckets = work.counts[_BUCKETS]
    stake = load(tree.stake, (leaf, block * LANES)) * sign
    for bucket in range(buckets):
        reach = load(work.bucket_reach, (opponent, slot, bucket)) * load(
            work.own_reach, (opponent, slot, bucket, leaf)
        )
        store(work.arriving, (bucket,), reach * stake)
    # Four sums at a time share each load, and hide the latency of the additions.
    for bucket in range(0, buckets, 4):
        first = second = third = fourth = spread(0.0)
        for other in range(buckets):
            arriving = load(work.arriving, (other,))
            first += arriving * outcomes[bucket, other]
            second += arriving * outcomes[bucket + 1, other]
            third += arriving * outcomes[bucket + 2, other]
            fourth += arriving * outcomes[bucket + 3, other]
        store(work.cfv, (bucket, leaf), first)
        store(work.cfv, (bucket + 1, leaf), second)
        store(work.cfv, (bucket + 2, leaf), third)
        store(work.cfv, (bucket + 3, leaf), fourth)


@lean_kernel
def _value_calls(
    tree: StreetTree, work: Workspace, following: Workspace, seat: int, block: int
) -> None:
    """Set each call leaf's cfv to the bucket's mean, and each hand's root cfv from its own."""
    buckets = work.counts[_BUCKETS]
    for bucket in range(buckets):
        from_folds = spread(0.0)
        for leaf in tree.folds:
            from_folds += load(work.own_reach, (seat, block, bucket, leaf)) * load(
                work.cfv, (bucket, leaf)
            )
        store(work.arriving, (bucket,), from_folds)
        for call_leaf in tree.call_leaves:
            store(work.cfv, (bucket, call_leaf), 0.0)
    for hand in range(work.counts[_HANDS]):
        bucket, row = work.bucket[hand], following.row[hand]
        value = load(work.arriving, (bucket,))
        for place in range(len(tree.call_leaves)):
            call_leaf = tree.call_leaves[place]
            later = load(following.value, (seat, row, place * tree.stride + block * LANES))
            add_to(work.cfv, (bucket, call_leaf), later)
            value += later * load(work.own_reach, (seat, block, bucket, call_leaf))
        store(work.value, (seat, hand, block * LANES), value)
    for bucket in range(buckets):
        share = spread(1 / work.size[bucket])
        for call_leaf in tree.call_leaves:
            store(work.cfv, (bucket, call_leaf), load(work.cfv, (bucket, call_leaf)) * share)


@lean_kernel
def _best_respond(tree: StreetTree, work: Workspace, seat: int, block: int) -> None:
    """Replace the seat's policy on the last street by a best response."""
    for node in tree.decisions[::-1]:
        start, stop = tree.first_child[node], tree.first_child[node + 1]
        for bucket in range(work.counts[_BUCKETS]):
            if tree.actor[start] != seat:
                best = spread(0.0)
                for child in range(start, stop):
                    best += load(work.cfv, (bucket, child))
            else:
                best, choice = spread(-np.inf), spread(-1.0)
                for child in range(start, stop):
                    legal_mask = load(tree.legal_mask, (child, block * LANES))
                    cfv = if_greater(legal_mask, 0.0, load(work.cfv, (bucket, child)), -np.inf)
                    choice, best = if_greater(cfv, best, child, choice), maximum(cfv, best)
                for child in range(start, stop):
                    distance = (choice - child) * (choice - child)
                    store(work.policy, (0, bucket, child), if_greater(distance, 0.0, 0.0, 1.0))
                best = if_greater(choice, 0.0, best, 0.0)
            store(work.cfv, (bucket, node), best)


@lean_kernel
def _back_up(tree: StreetTree, work: Workspace, seat: int, slot: int) -> None:
    """Fill in the seat's cfv at every decision, from those of the leaves."""
    for node in tree.decisions[::-1]:
        start, stop = tree.first_child[node], tree.first_child[node + 1]
        moves = tree.actor[start] == seat
        for bucket in range(work.counts[_BUCKETS]):
            value = spread(0.0)
            for child in range(start, stop):
                cfv = load(work.cfv, (bucket, child))
                value += cfv * load(work.policy, (slot, bucket, child)) if moves else cfv
            store(work.cfv, (bucket, node), value)


@lean_kernel
def _update_regrets(
    tree: StreetTree, work: Workspace, update: Update, seat: int, block: int, slot: int
) -> None:
    regrets = update.regrets[seat]
    averaging = update.average_weight > 0 and seat != update.adversary
    positive, negative = update.positive_discount, update.negative_discount
    discounting = positive != 1 or negative != 1
    for bucket in range(work.counts[_BUCKETS]):
        cluster = work.cluster[bucket]
        weight = spread(update.regret_weight * work.size[bucket])
        reach = load(work.bucket_reach, (seat, slot, bucket)) * update.average_weight
        for node in range(1, len(tree.parent)):
            if tree.actor[node] != seat:
                continue
            gain = load(work.cfv, (bucket, node)) - load(work.cfv, (bucket, tree.parent[node]))
            legal_mask = load(tree.legal_mask, (node, block * LANES))
            add_to(regrets, (block, cluster, node), gain * legal_mask * weight)
            if discounting:
                regret = load(regrets, (block, cluster, node))
                discount = if_greater(regret, 0.0, positive, negative)
                store(regrets, (block, cluster, node), regret * discount)
            if averaging:
                own_reach = load(work.own_reach, (seat, slot, bucket, node))
                add_to(update.averages, (block, cluster, node), reach * own_reach)
