"""Blocks to HTML, PDF and Word, and an analysis to JSON."""
