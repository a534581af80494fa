"""Three dimensions: calibrated cameras, markers, and flight paths from several views. Lengths are meters."""
