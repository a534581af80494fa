"""Figures as JSON, as CSV, and as tables for the terminal and the report."""

import csv
from collections.abc import Mapping
from dataclasses import asdict
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

from motiondet.evaluate.figures import REPORTED_LIMITS_PX, Figures, figures_of
from motiondet.evaluate.scoring import Scores, ScoringSettings
from motiondet.evaluate.tally import MAIN_LIMIT_PX
from motiondet.files import replacing
from motiondet.terminal import print_table, warn

FORMAT = 1
CSV_START = "detector,video,flags,"

Evaluation = dict[str, dict[str, Any]]  # by detector: what `--json` writes


class Measure(NamedTuple):
    title: str  # may hold {iou}
    keys: tuple[str, ...]  # its place in the figures
    digits: int = 3
    best: str | None = "highest"

    def of(self, figures: Figures) -> float | None:
        value: Any = reduce(getitem, self.keys, figures)
        return value

    def text(self, figures: Figures) -> str:
        value = self.of(figures)
        return "-" if value is None else f"{value:,.{self.digits}f}"

    def interval(self, figures: Figures) -> str:
        bounds = reduce(getitem, self.keys[:-1], figures).get(f"{self.keys[-1]}_interval")
        return "({:.2f} to {:.2f})".format(*bounds) if bounds else ""


def _center_measures(px: int) -> list[Measure]:
    at = ("center", str(px))
    return [
        Measure(f"F1 at {px} px", (*at, "f1")),
        *[
            Measure(f"{key.title()} at {px} px", (*at, key))
            for key in ("precision", "recall")
            if px == MAIN_LIMIT_PX
        ],
        Measure(f"MCD at {px} px", (*at, "mcd"), 2, "lowest"),
        *[Measure(f"{key.upper()} at {px} px", (*at, key), 3, "lowest") for key in ("fnr", "fpr")],
    ]


MEASURES = [
    *(measure for px in REPORTED_LIMITS_PX for measure in _center_measures(px)),
    *(Measure(key.title() + " at IoU {iou:g}", (key,)) for key in ("f1", "precision", "recall")),
    Measure("mAP 0.1:0.9", ("map_10_90",)),
    Measure("mAP 0.5:0.95", ("map_50_95",)),
    Measure("COCO AP", ("coco_ap",)),
    Measure("COCO AP50", ("ap50",)),
    Measure("False tracks", ("false_tracks",), 0, "lowest"),
    Measure("False tracks an hour", ("false_tracks_per_hour",), 1, "lowest"),
    Measure("Frames to first detection", ("frames_to_first_detection",), 0, "lowest"),
    Measure("Seconds to first detection", ("seconds_to_first_detection",), 2, "lowest"),
    Measure("Videos never detected", ("videos_never_detected",), 0, "lowest"),
]
VIDEO_MEASURES = [
    Measure(f"F1 {MAIN_LIMIT_PX} px", ("center", str(MAIN_LIMIT_PX), "f1")),
    Measure("Misses", ("center", str(MAIN_LIMIT_PX), "misses"), 0),
    Measure("False", ("center", str(MAIN_LIMIT_PX), "false_alarms"), 0),
    Measure("MCD", ("center", str(MAIN_LIMIT_PX), "mcd"), 2),
    Measure("F1 IoU", ("f1",)),
    Measure("AP50", ("ap50",)),
]


def evaluation_of(results: Mapping[str, Scores], settings: ScoringSettings) -> Evaluation:
    return {
        name: {
            "format": FORMAT,
            **scores.model,
            "iou": settings.iou,
            "truth_offset": settings.truth_offset,
            "label_style": asdict(scores.style) if scores.style else None,
            "notes": scores.notes,
            "overall": figures_of(list(scores.videos.values()), overall=True),
            "videos": {
                video_name: {**figures_of([video]), "flags": video.flags, "notes": video.notes}
                for video_name, video in scores.videos.items()
            },
        }
        for name, scores in results.items()
    }


def print_evaluation(evaluation: Evaluation, settings: ScoringSettings) -> None:
    for name, result in evaluation.items():
        print_table(
            f"{name}: each video (misses, false alarms and MCD at {MAIN_LIMIT_PX} px)",
            ["Video", *(measure.title for measure in VIDEO_MEASURES), ""],
            [
                [video, *(measure.text(figures) for measure in VIDEO_MEASURES), ", ".join(figures["flags"])]
                for video, figures in result["videos"].items()
            ],
        )
        print()
    rows: list[list[str | float | None]] = [
        [
            measure.title.format(iou=settings.iou),
            *(f"{measure.interval(r['overall'])} {measure.text(r['overall'])}" for r in evaluation.values()),
        ]
        for measure in MEASURES
    ]
    print_table("Overall, with 95% intervals from resampling videos", ["", *evaluation], rows)
    for name, result in evaluation.items():
        if name in settings.styles:
            print(f"{name}: boxes were resized to the label style {settings.styles[name]}")
        notes = result["notes"] + [
            f"{video}: {note}" for video, entry in result["videos"].items() for note in entry["notes"]
        ]
        warn([f"{name}: {note}" for note in notes])


def write_csv(path: Path, evaluation: Evaluation) -> None:
    """A row for each detector and video, and one with no video's name for all of them together."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.write(CSV_START + ",".join("_".join(measure.keys) for measure in MEASURES) + "\n")
        writer = csv.writer(file, lineterminator="\n")
        for name, result in evaluation.items():
            for video, figures in {"": result["overall"], **result["videos"]}.items():
                texts = (name, video, "; ".join(figures.get("flags", [])))
                writer.writerow([*map(_inert, texts), *(measure.of(figures) for measure in MEASURES)])


def _inert(text: str) -> str:
    """Keep a spreadsheet from running a name as a formula."""
    return f"'{text}" if text.lstrip()[:1] in tuple("=+-@") else text
