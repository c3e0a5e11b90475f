"""`fourbet play five-card`"""

import contextlib
import re

from rich.text import Text

from fourbet.bots.five_card import find_bettor
from fourbet.cards.evaluator import TOP_SCORE, evaluate, hand_name
from fourbet.cards.notation import Cards
from fourbet.cli.output import counted, signed
from fourbet.cli.terminal import Leaving, ask, faces, say
from fourbet.game.five_card import FiveCard, Reckoning


def play_five_card(name: str, money: int, hands: int | None, seed: int) -> None:
    bot, game = find_bettor(name), FiveCard(seed, money, money)
    say(f"Five-card showdown against {name}: {money:,} chips each, seed {seed}.")
    say(f"The better hand takes both bets. Scores run from 1 to {TOP_SCORE:,}; q quits.")
    with contextlib.suppress(Leaving, KeyboardInterrupt):
        while not game.is_over and game.played != hands:
            say(Text(f"\nHand {game.played + 1}", "bold"))
            _show("You hold", game.cards)
            ended, game = game.bet(_ask_bet(game.person_money), bot)
            say(f"  {name} bets {ended.bot.bet:,}.")
            _show(f"{name} shows", ended.bot.cards)
            say(_outcome(ended), f" You have {game.person_money:,}, {name} {game.bot_money:,}.")
    if game.is_over:
        say(f"\n{name} is broke. You win!" if game.person_money else "\nYou are broke.")
    score, played = signed(game.person_money - money), counted(game.played, "hand")
    say(Text(f"\nFinal score: {score} chips in {played}.", "bold"))


def _show(who: str, cards: Cards) -> None:
    say(f"  {who} ", faces(cards), f": {hand_name(cards)}, score {evaluate(cards):,}.")


def _ask_bet(most: int) -> int:
    while True:
        with contextlib.suppress(ValueError):
            if 1 <= (bet := int(_plain(ask(f"  Your bet, 1 to {most:,}? ")))) <= most:
                return bet
        say(f"  Type a whole number from 1 to {most:,}, or q to quit.")


def _plain(typed: str) -> str:
    """Without the commas of 1,000. Those of 1,5 stay, since it does not mean 15."""
    return re.sub(r",(?=\d{3}\b)", "", typed)


def _outcome(ended: Reckoning) -> Text:
    if not ended.won:
        return Text("A tie: the bets go back.")
    verb, colour = ("win", "green") if ended.won > 0 else ("lose", "red")
    return Text(f"You {verb} {abs(ended.won):,}.", f"bold {colour}")
