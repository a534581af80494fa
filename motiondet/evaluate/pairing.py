"""Truth and a detector's files, paired by the video's name. Whatever does not pair is noted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from motiondet.detections import Detections
from motiondet.errors import InputError
from motiondet.labels.sources import (
    FORMAT_NAMES,
    Reading,
    Source,
    by_name,
    find_sources,
    read_one,
    unknown_classes,
)
from motiondet.labels.video_labels import Labels
from motiondet.results.summary import COMPLETE, read_record
from motiondet.results.tables import CANDIDATES_FOLDER
from motiondet.terminal import counted, some


class Pair(NamedTuple):
    """One video's drones, on its labelled frames."""

    name: str
    truth: Labels
    found: Detections
    candidates: Detections
    record: dict[str, Any]  # NAME.json, if there is one
    frame_rate: float | None
    missing: bool  # the detector has no file for it
    notes: list[str]


def load_truths(path: Path, reading: Reading, only: str = "*") -> dict[str, Labels]:
    """The labels in a file or under a folder, for each video whose name fits the pattern `only`."""
    sources = by_name(find_sources(path, reading))
    if not sources:
        raise InputError(path, f"no label files; they are {FORMAT_NAMES}")
    truths = {
        name: read_one(rivals, scored=False)[1] for name, rivals in sources.items() if fnmatchcase(name, only)
    }
    if not truths:
        raise InputError(path, f"no video's name fits {only!r}")
    return truths


@dataclass
class Predictions:
    """One detector's files."""

    path: Path
    reading: Reading
    only: str = "*"

    def __post_init__(self) -> None:
        self.notes: list[str] = []
        self._sources = by_name(find_sources(self.path, self.reading))

    def paired_with(self, truths: dict[str, Labels], offset: int, from_frame: int = 0) -> Iterator[Pair]:
        """`offset` is added to the truth's frames. A labelled video with no file counts as all missed."""
        sources = self._sources
        if not sources.keys() & truths.keys():
            found = f"only {some(list(sources))}" if sources else "and nothing else either"
            raise InputError(self.path, f"has nothing for a labelled video ({some(list(truths))}), {found}")
        if missing := [name for name in truths if name not in sources]:
            self.notes.append(
                f"no file for {counted(len(missing), 'labelled video')} ({some(missing)}), "
                "so their drones count as missed; --only chooses videos"
            )
        if extra := [name for name in sources if name not in truths and fnmatchcase(name, self.only)]:
            self.notes.append(f"left out {counted(len(extra), 'video')} with no labels ({some(extra)})")
        read = {name: read_one(sources[name], scored=True) for name in truths if name in sources}
        self.notes += unknown_classes(self.path, [labels for _, labels in read.values()])
        for name, unshifted in truths.items():
            truth = unshifted.shifted(offset).between(from_frame)
            if name in read:
                yield self._pair(truth, *read.pop(name), from_frame)
            else:
                yield Pair(
                    name, truth, Detections.none(), Detections.none(), {}, None, True, list(truth.notes)
                )

    def _pair(self, truth: Labels, source: Source, found: Labels, from_frame: int) -> Pair:
        record = read_record(source.path.with_suffix(".json")) if source.path.is_file() else {}
        notes = [*truth.notes, *found.notes]
        if not found.scored and len(found.boxes):
            notes.append("its detections have no scores, so AP means little")
        whole = record.get("status") == COMPLETE
        notes += _alignment_notes(
            truth, found, from_frame, length_known=whole or not (record or found.open_ended)
        )
        candidates = found.boxes
        candidates_file = source.path.parent / CANDIDATES_FOLDER / source.path.name
        if candidates_file.is_file():
            candidates = find_sources(candidates_file, self.reading)[0].read().boxes
        truth = truth.closed_at(max(found.length, int(candidates.frames.max(initial=-1)) + 1))
        if whole and (beyond := int((truth.boxes.drones.frames >= found.length).sum())):
            notes.append(f"{counted(beyond, 'true drone')} past the video's end count as missed")
        drones, candidates = (
            part[np.isin(part.frames, truth.labelled_frames)]
            for part in (found.boxes.drones, candidates.drones)
        )
        if left_out := int((found.boxes.drones.frames >= from_frame).sum()) - len(drones):
            notes.append(f"left out {counted(left_out, 'detection')} on unlabelled frames")
        if truth.size and found.size and truth.size != found.size:
            notes.append(
                "the labels are for {}x{} pixels and the detections for {}x{}".format(
                    *truth.size, *found.size
                )
            )
        return Pair(
            source.name, replace(truth, notes=()), drones, candidates, record, found.frame_rate, False, notes
        )


def _alignment_notes(truth: Labels, found: Labels, from_frame: int, *, length_known: bool) -> list[str]:
    """Signs that the labels are shifted. An offset is given, never guessed."""
    first = int(truth.labelled_frames[:1].sum())
    advice = "if they are shifted, give --truth-offset"
    if length_known and found.length != truth.closed_at(found.length).length:
        return [f"the detector saw {found.length:,} frames and the labels cover {truth.length:,}; {advice}"]
    return [f"the labels start at frame {first}; {advice}"] if first > from_frame else []
