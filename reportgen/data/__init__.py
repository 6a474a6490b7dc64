"""Files to typed columns."""
