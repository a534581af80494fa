"""The files that `motiondet detect` writes."""
