"""Solving one spot after the flop to a stated accuracy: `fourbet solve`."""
