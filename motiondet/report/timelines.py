"""When in a video a detector was right and wrong, as SVG paths."""

import numpy as np

from motiondet.evaluate.scoring import ScoredVideo

BINS = 240  # along one video, however long
HEIGHT = 10


def timeline(video: ScoredVideo) -> dict[str, str]:
    """Above, each stretch's true drones, split into those missed and those found. Below, false alarms."""
    errors = video.tally.errors
    length = max(video.length, 1)
    frames_of_bins = np.arange(BINS) * length // BINS

    def counts(frames: np.ndarray) -> np.ndarray:
        """A short video's frames each span several bins."""
        ends = np.maximum(np.append(frames_of_bins[1:], length), frames_of_bins + 1)
        return frames.searchsorted(ends) - frames.searchsorted(frames_of_bins)

    hits, misses = counts(errors.hit_frames), counts(errors.misses.frames)
    missed_heights = np.ceil(HEIGHT * misses / np.maximum(hits + misses, 1)).astype(int)
    return {
        "hit": _bars(HEIGHT * (hits > 0), top=0),
        "miss": _bars(missed_heights, top=0),
        "false": _bars(HEIGHT // 2 * (counts(errors.false_alarms.frames) > 0), top=HEIGHT + 1),
    }


def _bars(heights: np.ndarray, top: int) -> str:
    starts = np.flatnonzero(np.diff(heights, prepend=-1))
    runs = zip(starts.tolist(), np.diff(starts, append=BINS).tolist(), heights[starts].tolist(), strict=True)
    return "".join(f"M{start} {top}h{width}v{height}h-{width}z" for start, width, height in runs if height)
