"""Numbers and results as sentences: all rounding and all grammar."""
