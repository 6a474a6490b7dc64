"""Ties a spec to its data, and counts, describes and samples the rows."""
