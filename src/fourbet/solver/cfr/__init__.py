"""Counterfactual regret minimisation (CFR) over a card abstraction, which trains the blueprint."""
