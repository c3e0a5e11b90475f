"""Best responses in the real game, which measure a strategy's exploitability."""
