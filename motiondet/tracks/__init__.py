"""From each frame's boxes to tracks with steady ids."""
