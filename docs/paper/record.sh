#!/usr/bin/env bash
# Measure again all that the paper quotes, and rebuild it. It takes about three hours on two idle cores.
set -euo pipefail
cd "$(dirname "$0")/../.."
results=docs/paper/results
scratch=$(mktemp -d)

record() {
    python3 run.py "${@:2}" --json >"$results/$1.json"
}

record blueprint exploit blueprint --boards all --checkpoints "$scratch"
record blueprint-sample exploit blueprint --boards 60 --seed 2032
record champion exploit champion --from preflop --boards 8 --seed 2032
record champion-turn exploit champion --from turn --boards 300 --seed 2032
record champion-blueprint match champion blueprint --hands 30000 --seed 2032
record standings tournament champion shark blueprint lookahead ring equity \
    --hands 1000 --game-hands 500 --seed 2026 --out "$scratch"
(cd "$scratch" && python3 "$OLDPWD/run.py" tune lookahead --rounds 0 --out guess.json &&
    python3 "$OLDPWD/run.py" match lookahead guess.json --rules nus --hands 4000 --seed 7193 \
        --json >"$OLDPWD/$results/lookahead-guess.json")
# A missed target is a result too.
python3 run.py benchmarks book decisions learning variance --save "$results" || true
python3 run.py report docs/paper/paper.md --out docs/paper/paper.pdf
