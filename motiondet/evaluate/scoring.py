"""Drone detections in result files, scored against label files of the same names."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import numpy as np

from motiondet.detections import Detections
from motiondet.errors import InputError
from motiondet.evaluate.centers import CenterCounts, count_center_matches
from motiondet.files import files_under
from motiondet.labels.files import FORMAT_NAMES, READERS, by_video_name, read_truth
from motiondet.labels.truth import Truth
from motiondet.results.summary import COMPLETE, read_record
from motiondet.results.tables import CANDIDATES_FOLDER, read_table
from motiondet.terminal import counted

LIMITS_PX = (10, 20, 30)
NAMES_SHOWN = 3

Counts = dict[int, CenterCounts]  # for each of LIMITS_PX


@dataclass
class Scores:
    """One detector's counts, and whatever a reader of its figures should be told."""

    videos: dict[str, Counts] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def overall(self) -> Counts:
        return {px: sum((counts[px] for counts in self.videos.values()), CenterCounts()) for px in LIMITS_PX}

    def as_json(self) -> dict[str, Any]:
        def entry(counts: Counts) -> dict[str, Any]:
            return {"center": {str(px): counts[px].figures() for px in LIMITS_PX}}

        videos = {name: entry(counts) for name, counts in self.videos.items()}
        return {"overall": entry(self.overall), "videos": videos, "notes": self.notes}


def load_truths(path: Path, offset: int = 0, only: str = "*") -> dict[str, Truth]:
    """The labels in a file or under a folder, for each video whose name fits the pattern `only`."""
    if not path.exists():
        raise InputError(path, "no such file or folder")
    files = by_video_name(files_under(path, READERS) if path.is_dir() else [path])
    if not files:
        raise InputError(path, f"no label files; they are {FORMAT_NAMES}")
    truths = {
        name: read_truth(file).shifted(offset) for name, file in files.items() if fnmatchcase(name, only)
    }
    if not truths:
        raise InputError(path, f"no video's name fits {only!r}")
    return truths


def score_results(truths: dict[str, Truth], path: Path, only: str = "*") -> Scores:
    """Score a results folder, or one CSV. A labelled video with no CSV counts as all missed."""
    tables = _tables(path)
    if not tables.keys() & truths.keys():
        raise InputError(path, f"no CSV is named after a labelled video ({_some(list(truths))})")
    scores = Scores()
    if missing := [name for name in truths if name not in tables]:
        scores.notes.append(
            f"no CSV for {counted(len(missing), 'labelled video')} ({_some(missing)}), "
            "so their drones count as missed; --only chooses videos"
        )
    if extra := [name for name in tables if name not in truths and fnmatchcase(name, only)]:
        scores.notes.append(f"left out {counted(len(extra), 'CSV file')} with no labels ({_some(extra)})")
    for name, truth in truths.items():
        found = Detections.from_rows([])
        if name in tables:
            found, notes = _scorable_drones(tables[name], truth)
            scores.notes += [f"{name}: {note}" for note in notes]
        scores.videos[name] = {px: count_center_matches(truth.boxes.drones, found, px) for px in LIMITS_PX}
    return scores


def _tables(path: Path) -> dict[str, Path]:
    if not path.exists():
        raise InputError(path, "no such file or folder")
    if not path.is_dir():
        return by_video_name([path])
    files = files_under(path, {".csv"})
    return by_video_name([file for file in files if CANDIDATES_FOLDER not in file.relative_to(path).parts])


def _scorable_drones(table: Path, truth: Truth) -> tuple[Detections, list[str]]:
    """The drones on labelled frames, and what is amiss."""
    drones = read_table(table).drones
    notes = []
    record = read_record(table.with_suffix(".json"))
    if record and record["status"] != COMPLETE:
        notes.append(f"the result is {record['status']}: {record.get('problem')}")
    elif record and record["frames"] != truth.length:
        notes.append(
            f"the video has {record['frames']} frames and the labels {truth.length}; "
            "if they are shifted, give --truth-offset"
        )
    labelled = np.isin(drones.frames, truth.labelled_frames)
    if left_out := int((~labelled).sum()):
        notes.append(f"left out {counted(left_out, 'detection')} on unlabelled frames")
    return drones[labelled], notes


def _some(names: list[str]) -> str:
    return ", ".join(names[:NAMES_SHOWN] + ["..."] * (len(names) > NAMES_SHOWN))
