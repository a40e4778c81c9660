"""What sentences assert: relations between phrases, and signed claims."""
