"""Least squares, descent, inference and diagnostics. Numbers only."""
