"""Everything that compares."""
