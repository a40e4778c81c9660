"""LaTeX is read, never run: macros are expanded as text within stated limits."""
