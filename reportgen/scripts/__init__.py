"""An analysis to Python and R scripts that reproduce it."""
