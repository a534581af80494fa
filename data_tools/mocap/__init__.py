"""Labels from motion capture."""
