"""An analysis to blocks: what each section holds, and in which order."""
