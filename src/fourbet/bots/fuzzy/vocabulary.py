"""The words that a rules file may use, and the range of each number."""

from enum import StrEnum

from fourbet.game.actions import STREETS

Range = tuple[float, float]
UNIT: Range = (0, 1)


class Plan(StrEnum):
    SLOWPLAY = "Slowplay"
    BLUFF = "Bluff"
    SEMI_BLUFF = "SemiBluff"
    CHECK_RAISE = "CheckRaise"
    VALUE_BET = "ValueBet"
    FREE_RIDE = "FreeRide"
    FOLD = "Fold"


# What the rules for plans may ask about. docs/fuzzy.md says what each means.
PLAN_INPUTS: dict[str, Range] = {
    "strength": UNIT,
    "potential": UNIT,
    "equity": UNIT,
    "lead": UNIT,
    "pot_odds": UNIT,
    "value": (0, 3),
    "position": UNIT,
    "initiative": (-1, 1),
    "opponents": (1, 9),
    "street": (1, 3),
    "raises": (0, 4),
    "looseness": UNIT,
    "aggression": UNIT,
    "folding": UNIT,
    "betting": UNIT,
    "dice": UNIT,
}
DESIRABILITY = "desirability"  # names the sets that every plan's score starts with

# The stage that each of the net's forecasts passes.
FORECAST_INPUTS: dict[str, Range] = {
    "forecast": UNIT,
    "their_looseness": (-1, 1),
    "their_aggression": (-1, 1),
}
FOLDS, BETS = "folds", "bets"
CHANCE = "chance"  # names the sets of both

VARIABLES = PLAN_INPUTS | FORECAST_INPUTS | {DESIRABILITY: UNIT, CHANCE: UNIT}

# Rows of plain numbers: by position before the flop, by street after it, and by plan.
POSITIONS = ("early", "middle", "late", "button", "small_blind", "big_blind", "heads_up")
STARTING: dict[str, Range] = {
    "open": UNIT,
    "raise": UNIT,
    "limp": UNIT,
    "reraise": (0, 100),
    "call": (0, 100),
}
LIMITS: dict[str, Range] = {
    "bet": UNIT,
    "donk": UNIT,
    "raise": UNIT,
    "reraise": UNIT,
    "keep": (0, 2),
}
ADAPTING: dict[str, Range] = {
    "par": UNIT,
    "step": UNIT,
    "most": (0, 0.5),
    "rise": (0, 0.5),
    "slack": (0, 0.5),
}
OPTIONAL_SETTINGS = {"rise", "slack"}
LIMPERS = "limpers"
AMONG_LIMPERS: dict[str, Range] = {
    "from": UNIT,
    "to": UNIT,
    "reraise": (0, 10),
    "call": (0, 10),
    "turn": (0, 10),
    "river": (0, 10),
    "bluffs": (0, 0.5),
}
NEEDED_ROWS = dict.fromkeys(POSITIONS, STARTING) | dict.fromkeys(STREETS[1:], LIMITS)
ROWS = NEEDED_ROWS | dict.fromkeys(map(str, Plan), ADAPTING) | {LIMPERS: AMONG_LIMPERS}
