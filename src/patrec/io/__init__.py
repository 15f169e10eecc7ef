"""Files to samples, and columns to files."""
