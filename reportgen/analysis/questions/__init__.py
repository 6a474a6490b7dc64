"""What a fit says: the answers that were asked for, each predictor's reading, and the models compared."""
