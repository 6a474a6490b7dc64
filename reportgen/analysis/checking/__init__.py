"""Looks for what is wrong with a fit, and decides the findings."""
