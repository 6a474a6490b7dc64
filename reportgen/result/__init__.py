"""A finished analysis, as frozen values that can be pickled. Whatever writes the report sees nothing else."""
