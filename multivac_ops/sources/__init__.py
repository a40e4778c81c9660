"""Where the bytes of papers come from."""
