"""An analysis to blocks: all wording and rounding."""
