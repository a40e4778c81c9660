"""Papers in any format become one Document."""
