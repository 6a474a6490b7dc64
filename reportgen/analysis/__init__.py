"""Runs what the spec asks for and decides the findings."""
