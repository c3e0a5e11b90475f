"""Training a flop book: first the strategy before the flop, and then each flop in turn."""
