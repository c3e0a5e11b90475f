"""`fourbet solve` on one thread, on the spots that docs/solve.md compares with postflop-solver."""

from functools import partial

from benchmarks.figures import Figure, best_seconds, peak_megabytes
from fourbet import solve

A = "22+,A2+,K2+,Q2s+,Q5o+,J4s+,J7o+,T6s+,T8o+,96s+,98o,85s+,75s+,64s+,54s"
B = "22+,A2+,K2s+,K7o+,Q6s+,Q9o+,J7s+,J9o+,T7s+,T9o,97s+,86s+,76s,65s"
E = "22+,A2s+,A8o+,K9s+,KTo+,Q9s+,QJo,J9s+,T8s+,98s,87s,76s"
F = "55+,A7s+,ATo+,KTs+,KQo,QTs+,JTs"


def measure():
    turn = partial(solve, A, B, "Ks9d5c2h", 60, accuracy=0.074, workers=1)
    yield Figure("the turn, to 0.074% of the pot", best_seconds(turn), "s")
    solve("AA", "KK", "Qs8h4h", 45, accuracy=50, workers=1)  # to compile
    flop = solve(E, F, "Qs8h4h", 45, accuracy=0.625, workers=1)
    yield Figure("the flop, to 0.625%", flop.seconds, "s")
    yield Figure("the flop, the first player's value", flop.value, "chips")
    yield Figure("the flop, the whole process", peak_megabytes() / 1000, "GB")
