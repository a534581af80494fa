"""True boxes: reading them, and pairing them with videos by name."""
