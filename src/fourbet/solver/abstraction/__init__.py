"""The card abstraction, which groups the hands on similar boards into buckets."""
