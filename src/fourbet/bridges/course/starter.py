"""A heads-up limit hold'em bot that searches: depth-limited expectiminimax.

It looks a few actions ahead. At our turns it takes the best action, at the opponent's it weighs
each reply by how often it has been seen, and at a deal it averages over what the cards may bring.
Where the search is cut off, a weighted sum of features says what the position is worth.

`fourbet tune` learns those weights by self-play. The file needs only the course's engine, and
runs under Python 2.7 and 3.
"""

from __future__ import division

import math
import random
from collections import Counter, namedtuple

from pypokerengine.players import BasePokerPlayer

DEPTH = 4  # actions, ours and theirs
SAMPLES = 100  # deals drawn on each street, to judge our cards by

STREETS = ("preflop", "flop", "turn", "river")
BETS = (1, 1, 2, 2)  # by street, in big blinds, as are all amounts here
MAX_BETS = 4  # on a street; the big blind is one
MAX_RAISES = 4  # by one player in a hand
US, THEM = 0, 1
RANKS = {name: rank for rank, name in enumerate("23456789TJQKA", 2)}
DECK = [suit + name for suit in "CDHS" for name in "23456789TJQKA"]
PRIOR = {"fold": 1, "call": 3, "raise": 1}  # counted in advance, so that a little proves little


class State(namedtuple("State", "street actor first spent raises bets is_opened folder")):
    """The betting. `spent` and `raises` are by player, and `first` opens each street."""

    def facing_bet(self):
        return self.spent[self.actor] < max(self.spent)

    def actions(self):
        """From the weakest to the strongest. Folding a free check is never worth searching."""
        may_raise = self.bets < MAX_BETS and self.raises[self.actor] < MAX_RAISES
        return ["fold"] * self.facing_bet() + ["call"] + ["raise"] * may_raise

    def after(self, action):
        if action == "fold":
            return self._replace(folder=self.actor)
        spent, raises = [max(self.spent)] * 2, list(self.raises)
        if action == "call" and self.is_opened:  # the street is over
            return State(self.street + 1, self.first, self.first, spent, raises, 0, False, None)
        is_raise = action == "raise"
        spent[self.actor] += BETS[self.street] * is_raise
        raises[self.actor] += is_raise
        bets = self.bets + is_raise
        return State(self.street, 1 - self.actor, self.first, spent, raises, bets, True, None)


def judge_cards(hole, board):
    """Our equity against a random hand, and the chance node for the next deal.

    That has up to two outcomes, each a probability and an equity: our hand improves, or does not.
    """
    unseen = [card for card in DECK if card not in hole + board]
    dealt, won = Counter(), Counter()
    kind_now = showdown_rank(hole, board)[0]
    for _ in range(SAMPLES):
        drawn = random.sample(unseen, 7 - len(board))
        runout = board + drawn[2:]
        improves = showdown_rank(hole, runout[: max(len(board) + 1, 3)])[0] > kind_now
        ours, theirs = showdown_rank(hole, runout), showdown_rank(drawn[:2], runout)
        dealt[improves] += 1
        won[improves] += (ours > theirs) + (ours == theirs) / 2
    outcomes = [(count / SAMPLES, won[improves] / count) for improves, count in dealt.items()]
    return sum(won.values()) / SAMPLES, outcomes


def showdown_rank(hole, board):
    """The kind of hand, the ranks that make it, and then the hole cards, which are the kickers.

    That is the engine's order, but for straight flushes, and several times quicker to work out.
    """
    ranks = [RANKS[name] for _, name in hole + board]
    kickers, distinct = sorted(ranks[:2], reverse=True), sorted(set(ranks), reverse=True)
    sets = sorted([(ranks.count(rank), rank) for rank in distinct], reverse=True)
    (most, top), (next_most, second) = (sets + [(0, 0)])[:2]
    if most == 4:
        return 7, [top], kickers
    if most == 3 and next_most >= 2:
        return 6, [top, second], kickers
    suits = [suit for suit, _ in hole + board]
    for suit in set(suits):
        if suits.count(suit) >= 5:
            return 5, [max(rank for rank, its in zip(ranks, suits) if its == suit)], kickers
    for high, low in zip(distinct, distinct[4:]):
        if high - low == 4:
            return 4, [high], kickers
    if most == 3:
        return 3, [top], kickers
    pairs = [rank for count, rank in sets[:2] if count == 2]
    return len(pairs), pairs, kickers


class CustomPlayer(BasePokerPlayer):
    # name: (default, low, high). The defaults are a first guess: replace them with tuned values.
    PARAMETERS = {
        "strength": (1.0, 0.0, 2.0),  # our lead, times the stake
        "potential": (1.0, -1.0, 3.0),  # what the next deal may add, times the stake
        "pot": (0.0, -1.0, 1.0),  # the stake itself: a liking for big pots
        "behaviour": (1.0, 0.0, 2.0),  # what the opponent's actions say of our lead
        "later_bets": (0.5, -1.0, 2.0),  # our lead, times the bets of the streets to come
        "caution": (0.1, 0.0, 1.0),  # the weight of the worst reply, against the usual ones
    }

    def __init__(self, parameters=None):
        self.weights = parameters or {name: entry[0] for name, entry in self.PARAMETERS.items()}
        self.seen = Counter()  # the opponent's actions, by street and by whether it faced a bet
        self.cards = None  # those that `equity` and `outcomes` were worked out for

    def declare_action(self, valid_actions, hole_card, round_state):
        cards = list(hole_card), list(round_state["community_card"])
        if cards != self.cards:
            self.cards = cards
            self.equity, self.outcomes = judge_cards(*cards)
        state, their_turns = self.replay(round_state)
        tell = sum(self.replies(turn)[action][1] for turn, action in their_turns)
        self.street = state.street

        # The engine offers a raise even if we cannot pay for it, and then folds us.
        stack = next(seat["stack"] for seat in round_state["seats"] if seat["uuid"] == self.uuid)
        price = max(state.spent) - state.spent[US] + BETS[state.street]
        may_raise = price * 2 * round_state["small_blind_amount"] <= stack
        may_raise = may_raise and any(each["action"] == "raise" for each in valid_actions)
        actions = [action for action in state.actions() if may_raise or action != "raise"]
        return max(
            actions,
            key=lambda action: self.value(state.after(action), state.street, self.equity, tell),
        )

    def value(self, state, street, equity, tell, depth=DEPTH - 1):
        """The big blinds that we expect to win from `state`, with this `equity` on that `street`.

        `tell` sums how strong the opponent's actions have looked.
        """
        if state.folder is not None:
            return min(state.spent) * (-1 if state.folder == US else 1)
        if depth == 0 or state.street > min(self.street + 1, 3):
            return self.evaluate(state, equity, tell)
        if state.street > street:  # chance deals
            return sum(
                probability * self.value(state, state.street, later_equity, tell, depth)
                for probability, later_equity in self.outcomes
            )
        if state.actor == US:
            return max(
                self.value(state.after(action), street, equity, tell, depth - 1)
                for action in state.actions()
            )
        usual, worst = 0, float("inf")
        for action, (probability, shown) in self.replies(state).items():
            value = self.value(state.after(action), street, equity, tell + shown, depth - 1)
            usual, worst = usual + probability * value, min(worst, value)
        return usual + self.weights["caution"] * (worst - usual)

    def evaluate(self, state, equity, tell):
        """The linear evaluation. To add a feature, name it here and in PARAMETERS."""
        stake, later_bets = max(state.spent), BETS[state.street + 1 :]
        lead = 2 * equity - 1  # from -1, sure to lose, to 1
        # A player who acts strong is as hard to beat as the best of several random hands.
        wary_lead = 2 * equity ** math.exp(2 * tell) - 1
        gain = sum(share * max(later - self.equity, 0) for share, later in self.outcomes)
        features = {
            "strength": stake * lead,
            "potential": stake * gain * len(later_bets),
            "pot": stake,
            "behaviour": stake * (wary_lead - lead),
            "later_bets": sum(later_bets) * wary_lead,
        }
        return sum(self.weights[name] * feature for name, feature in features.items())

    def replies(self, state):
        """The opponent model: each action's probability, and its tell, from -0.5 to 0.5.

        We suppose that the opponent folds its weakest hands, and raises its strongest.
        """
        actions = state.actions()
        counts = [
            PRIOR[each] + self.seen[state.street, state.facing_bet(), each] for each in actions
        ]
        replies, weaker = {}, 0
        for action, count in zip(actions, counts):
            probability = count / sum(counts)
            replies[action] = probability, weaker + probability / 2 - 0.5
            weaker += probability
        return replies

    def replay(self, round_state):
        """The state that the hand has reached, and each state and action of the opponent's."""
        histories = round_state["action_histories"]
        first = US if histories["preflop"][0]["uuid"] == self.uuid else THEM  # the small blind
        state = State(
            0, first, first, [0.5, 1] if first == US else [1, 0.5], [0, 0], 1, False, None
        )
        their_turns = []
        for entry in (entry for street in STREETS for entry in histories.get(street, ())):
            action = entry["action"].lower()
            if action in PRIOR:  # and is not a blind
                if state.actor == THEM and action in state.actions():
                    their_turns.append((state, action))
                state = state.after(action)
        return state, their_turns

    def receive_round_result_message(self, winners, hand_info, round_state):
        for state, action in self.replay(round_state)[1]:
            self.seen[state.street, state.facing_bet(), action] += 1

    def receive_game_start_message(self, game_info):
        pass

    def receive_round_start_message(self, round_count, hole_card, seats):
        pass

    def receive_street_start_message(self, street, round_state):
        pass

    def receive_game_update_message(self, action, round_state):
        pass


def setup_ai():
    return CustomPlayer()
