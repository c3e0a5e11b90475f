#!/usr/bin/env bash
# Measure again all that the paper quotes, and rebuild it. It takes about two hours on two idle cores.
set -euo pipefail
cd "$(dirname "$0")/../.."
results=docs/paper/results
scratch=$(mktemp -d)

record() {
    python3 run.py "${@:2}" --json >"$results/$1.json"
}

record blueprint exploit blueprint --boards all --checkpoints "$scratch"
record champion-flop exploit champion --from flop --boards 24 --seed 2026
record champion-turn exploit champion --from turn --boards 40 --seed 2026
record champion-blueprint match champion blueprint --hands 30000 --seed 2027
record standings tournament champion shark blueprint lookahead ring equity \
    --hands 1000 --game-hands 500 --seed 2026 --out "$scratch"
(cd "$scratch" && python3 "$OLDPWD/run.py" tune lookahead --rounds 0 --out guess.json &&
    python3 "$OLDPWD/run.py" match lookahead guess.json --rules nus --hands 4000 --seed 101 \
        --json >"$OLDPWD/$results/lookahead-guess.json")
# A missed target is a result too.
python3 run.py benchmarks decisions learning variance --save "$results" || true
python3 run.py report docs/paper/paper.md --out docs/paper/paper.pdf
