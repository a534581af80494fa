"""Everything that makes labelled data."""
