"""What a video's results come to: the contents of NAME.json."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from motiondet.detections import DRONE, Detection, FrameResult

FORMAT = 1
COMPLETE, PARTIAL, FAILED = "complete", "partial", "failed"
RECORD_KINDS = {"format": int, "source": str, "status": str, "frames": int}


@dataclass
class Stretch:
    """From one frame to another, both included. Times are seconds."""

    first_frame: int
    last_frame: int
    start: float
    end: float

    @classmethod
    def at(cls, result: FrameResult) -> "Stretch":
        return cls(result.index, result.index, round(result.time, 3), round(result.time, 3))

    def extend_to(self, result: FrameResult) -> None:
        self.last_frame, self.end = result.index, round(result.time, 3)


@dataclass
class TrackSummary:
    """One track's rows under one label. A track whose verdict changed has one for each."""

    track: int
    label: str
    stretch: Stretch
    rows: int = 0
    score_sum: float = 0.0
    kind: str | None = None

    def as_json(self) -> dict[str, Any]:
        score = round(self.score_sum / self.rows, 3)
        return {
            "track": self.track,
            "label": self.label,
            "kind": self.kind,
            "score": score,
            "rows": self.rows,
            **vars(self.stretch),
        }


@dataclass
class Summary:
    source: Path
    status: str = COMPLETE
    problem: str | None = None
    frames: int = 0
    width: int | None = None
    height: int | None = None
    frame_rate: float | None = None  # the mean, from the frames' own times
    blind: list[Stretch] = field(default_factory=list)
    capped: list[Stretch] = field(default_factory=list)
    camera_moved: list[Stretch] = field(default_factory=list)
    untracked_drones: list[Stretch] = field(default_factory=list)  # from a detector that has no tracks
    tracks: dict[tuple[int, str], TrackSummary] = field(default_factory=dict)

    def add(self, result: FrameResult) -> None:
        if self.frames == 0:
            self.width, self.height = result.width, result.height
        self.frame_rate = round(self.frames / result.time, 3) if result.time > 0 else None
        self.frames += 1
        rows = list(result.detections)
        untracked = any(row.track is None and row.label == DRONE for row in rows)
        flags = (
            (result.blind, self.blind),
            (result.capped, self.capped),
            (result.camera_moved, self.camera_moved),
            (untracked, self.untracked_drones),
        )
        for flagged, stretches in flags:
            if flagged and stretches and stretches[-1].last_frame == result.index - 1:
                stretches[-1].extend_to(result)
            elif flagged:
                stretches.append(Stretch.at(result))
        for row in rows:
            self._add_row(row, result)

    def _add_row(self, row: Detection, result: FrameResult) -> None:
        if row.track is None:
            return
        if (row.track, row.label) not in self.tracks:
            self.tracks[row.track, row.label] = TrackSummary(row.track, row.label, Stretch.at(result))
        track = self.tracks[row.track, row.label]
        track.stretch.extend_to(result)
        track.rows += 1
        track.score_sum += row.score
        track.kind = result.kinds.get(row.track) if row.label == DRONE else None

    def main_tracks(self) -> list[TrackSummary]:
        """Each track once, in order of appearance: as a drone if it ever was one, else by its usual label."""
        ranked = sorted(self.tracks.values(), key=lambda track: (track.label == DRONE, track.rows))
        chosen = {track.track: track for track in ranked}
        return sorted(chosen.values(), key=lambda track: (track.stretch.first_frame, track.track))

    def as_json(self, detector: dict[str, Any]) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "source": os.path.realpath(self.source),
            "status": self.status,
            "problem": self.problem,
            "frames": self.frames,
            "width": self.width,
            "height": self.height,
            "frame_rate": self.frame_rate,
            **detector,
            "blind": [vars(stretch) for stretch in self.blind],
            "capped": [vars(stretch) for stretch in self.capped],
            "camera_moved": [vars(stretch) for stretch in self.camera_moved],
            "untracked_drones": [vars(stretch) for stretch in self.untracked_drones],
            "tracks": [track.as_json() for track in self.main_tracks()],
        }


def read_record(path: Path) -> dict[str, Any]:
    """A NAME.json, or nothing if `path` is missing or is some other file."""
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    ours = isinstance(record, dict) and all(
        isinstance(record.get(key), kind) for key, kind in RECORD_KINDS.items()
    )
    return record if ours else {}
