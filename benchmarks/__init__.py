"""Long measurements: make bench B=NAME."""
