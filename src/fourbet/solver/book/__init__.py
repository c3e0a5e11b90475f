"""The flop book: a heads-up strategy before the flop, and every flop solved hand by hand."""
