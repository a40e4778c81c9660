"""The `multivac` command."""
