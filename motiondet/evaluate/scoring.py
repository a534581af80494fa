"""Scoring detectors' files against one set of labels."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from motiondet.evaluate.label_style import LabelStyle
from motiondet.evaluate.pairing import Pair, Predictions, load_truths
from motiondet.evaluate.tally import Tally, tally
from motiondet.labels.shelf import VideoShelf
from motiondet.labels.sources import Reading, unknown_classes
from motiondet.results.summary import COMPLETE
from motiondet.terminal import counted

NO_FILE, MOVING_CAMERA = "no file", "moving camera"


@dataclass(frozen=True)
class ScoringSettings:
    iou: float = 0.5
    truth_offset: int = 0
    only: str = "*"  # a pattern for the names of the videos to score
    frame_rate: float | None = None  # where no file states one
    drone_classes: tuple[str, ...] = ()
    styles: Mapping[str, LabelStyle] = field(default_factory=dict)  # by detector
    from_frame: int = 0


@dataclass(frozen=True, eq=False)
class ScoredVideo:
    tally: Tally
    length: int  # frames
    labelled_frames: int
    frame_rate: float | None
    flags: list[str]
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Scores:
    """One detector's videos, and whatever a reader of its figures should be told."""

    videos: dict[str, ScoredVideo]
    notes: list[str]
    style: LabelStyle | None
    model: dict[str, Any]  # from its first NAME.json, if it has one


def score_detectors(
    truth: Path, detectors: Mapping[str, Path], settings: ScoringSettings, shelf: VideoShelf
) -> dict[str, Scores]:
    for path in detectors.values():
        shelf.add_sources_of_results(path)
    reading = Reading(shelf.size_of, drone_classes=settings.drone_classes)
    truths = load_truths(truth, reading, settings.only)
    truth_notes = unknown_classes(truth, list(truths.values()))
    reading = replace(
        reading,
        size_of=lambda name: (name in truths and truths[name].size) or shelf.size_of(name),
        coco_data_set=truth if truth.suffix.lower() == ".json" else None,
    )
    predictions = {name: Predictions(path, reading, settings.only) for name, path in detectors.items()}
    pairs = {
        name: list(files.paired_with(truths, settings.truth_offset, settings.from_frame))
        for name, files in predictions.items()
    }
    # What one detector's files say of a video holds for them all.
    rates = {pair.name: pair.frame_rate for videos in pairs.values() for pair in videos if pair.frame_rate}
    moving = {pair.name for videos in pairs.values() for pair in videos if pair.record.get("camera_moved")}
    for name, labels in truths.items():
        rates[name] = (
            rates.get(name) or labels.frame_rate or settings.frame_rate or shelf.frame_rate_of(name) or 0
        )
    results = {}
    for name, videos in pairs.items():
        style, notes = settings.styles.get(name), truth_notes + predictions[name].notes
        if style and (seen := len(truths.keys() & style.videos)):
            notes.append(
                f"its label style was fitted on {counted(seen, 'video')} scored here, which flatters it"
            )
        scored = {
            pair.name: _score_video(pair, style, settings.iou, rates[pair.name] or None, pair.name in moving)
            for pair in videos
        }
        record = next((pair.record for pair in videos if pair.record), {})
        results[name] = Scores(
            scored, notes, style, {key: record[key] for key in ("model", "threshold") if key in record}
        )
    return results


def _score_video(
    pair: Pair, style: LabelStyle | None, iou: float, frame_rate: float | None, moving: bool
) -> ScoredVideo:
    found, candidates = (style.apply(boxes) if style else boxes for boxes in (pair.found, pair.candidates))
    status = NO_FILE if pair.missing else str(pair.record.get("status", COMPLETE))
    return ScoredVideo(
        tally=tally(pair.truth.boxes.drones, found, candidates, pair.truth.ignored.drones, iou),
        length=pair.truth.length,
        labelled_frames=len(pair.truth.labelled_frames),
        frame_rate=frame_rate,
        flags=[status] * (status != COMPLETE) + [MOVING_CAMERA] * moving,
        notes=pair.notes,
    )
