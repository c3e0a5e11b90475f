"""The blueprint for tables of three to ten: its abstraction, Monte Carlo CFR, and its weights."""
