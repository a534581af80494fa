"""Many videos in, result files out: what to do, where, and how it is kept safe."""
