"""Dependency parses, logical forms and terms."""
