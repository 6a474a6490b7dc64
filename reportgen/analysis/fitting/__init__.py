"""Fits each model, by least squares, by descent and on held-out rows."""
