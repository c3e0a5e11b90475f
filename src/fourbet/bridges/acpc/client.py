"""The connection to a dealer."""

import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from fourbet.arena.games import seated
from fourbet.arena.match import check_table
from fourbet.arena.referee import Referee
from fourbet.arena.tally import Tally
from fourbet.bots.recipe import Recipe
from fourbet.bridges.acpc.player import AcpcPlayer
from fourbet.bridges.acpc.protocol import COMMENT_MARKS, GREETING, parse_state
from fourbet.errors import FourbetError, MalformedError
from fourbet.game.gamedef import GameDefinition

_CONNECT_SECONDS = 10
_LONGEST_LINE = 8192


class DealerError(FourbetError):
    """A dealer that cannot be reached or understood, or that left in the middle of a hand."""


class Outcome(NamedTuple):
    winnings: list[float]  # chips by hand
    tally: Tally


def play_on_dealer(
    host: str,
    port: int,
    bot: Recipe,
    game: GameDefinition,
    seed: int,
    progress: Callable[[int], None] = lambda hands: None,
) -> Outcome:
    """Play until the dealer hangs up between hands, which is how it ends a match."""
    rules = game.rules
    if rules.showdown != "poker":
        raise MalformedError(f"An ACPC dealer cannot deal {rules.name}. Give its .game file.")
    check_table([bot], rules, game.seats or 2)
    with seated(bot, rules, seed) as built, _connect(host, port) as connection:
        referee = Referee(built, rules.time_limit)
        player = AcpcPlayer(referee, rules)
        _send(connection, GREETING)
        for count, line in enumerate(_lines(connection)):
            with _blaming(line, player):
                state = parse_state(line, game)
                if count == 0 and game.seats is None and len(state.holes) != 2:
                    check_table([bot], rules, len(state.holes))
                if action := player.answer(state):
                    _send(connection, f"{line}:{action}")
            progress(len(player.winnings))
    if not player.is_between_hands:
        raise DealerError(
            f"The dealer at {host}:{port} dropped the connection {_so_far(player)}. "
            "Its log may say why."
        )
    return Outcome(player.winnings, referee.tally())


@contextmanager
def _blaming(line: str, player: AcpcPlayer) -> Iterator[None]:
    try:
        yield
    except MalformedError as error:
        raise DealerError(f"The dealer sent {line[:120]!r} {_so_far(player)}. {error}") from error


def _connect(host: str, port: int) -> socket.socket:
    try:
        connection = socket.create_connection((host, port), _CONNECT_SECONDS)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise DealerError(
            f"Cannot reach a dealer at {host}:{port} ({cause}). "
            "Start it first, and give one of the ports that it prints."
        ) from error
    connection.settimeout(None)  # the other players may take minutes to join or to act
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


def _send(connection: socket.socket, line: str) -> None:
    with suppress(OSError):  # the next read finds the connection gone
        connection.sendall(f"{line}\r\n".encode())


def _lines(connection: socket.socket) -> Iterator[str]:
    with connection.makefile("rb") as incoming:
        while True:
            try:
                received = incoming.readline(_LONGEST_LINE)
            except OSError:
                return
            if not received:
                return
            line = received.decode("ascii", "replace").strip()
            if not received.endswith(b"\n"):
                raise DealerError(f"The dealer's line {line[:120]!r} has no end. Check its log.")
            if line and not line.startswith(COMMENT_MARKS):
                yield line


def _so_far(player: AcpcPlayer) -> str:
    if not player.winnings:
        return "before any hand was finished"
    return (
        f"after hand {len(player.winnings):,}, with the bot at {sum(player.winnings):+,.0f} chips"
    )
