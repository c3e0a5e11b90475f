"""Train a blueprint for tables of three to ten by self-play."""
