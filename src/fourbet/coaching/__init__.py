"""Pricing a player's own decisions, and finding the habits that cost them most."""
