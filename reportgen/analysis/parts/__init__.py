"""Turns fits into the values of `result/`, one part of the report at a time."""
