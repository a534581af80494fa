"""`motiondet evaluate` and `motiondet fit-style`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from motiondet.commands.options import (
    DroneClassOption,
    FpsOption,
    FrameSizeOption,
    JsonOption,
    OnlyOption,
    TruthOffsetOption,
    VideosOption,
    parse_classes,
    parse_size,
)
from motiondet.errors import UsageError
from motiondet.files import require_replaceable_text, write_json
from motiondet.terminal import counted, warn

TruthOption = Annotated[Path, typer.Option(metavar="PATH", help="A label file, or a folder of them.")]


def evaluate(
    truth: TruthOption,
    pred: Annotated[
        list[Path], typer.Option(metavar="DIR", help="A detector's folder or file; repeat to compare.")
    ],
    truth_offset: TruthOffsetOption = 0,
    only: OnlyOption = "*",
    iou: Annotated[
        float, typer.Option(min=0.01, max=1, help="For precision, recall and F1 by overlap.")
    ] = 0.5,
    style: Annotated[
        list[str] | None,
        typer.Option(metavar="[NAME=]FILE", help="Resize a detector's boxes; see fit-style."),
    ] = None,
    drone_class: DroneClassOption = None,
    videos: VideosOption = None,
    frame_size: FrameSizeOption = None,
    fps: FpsOption = None,
    from_frame: Annotated[int, typer.Option(min=0, metavar="N", help="Leave out earlier frames.")] = 0,
    json_path: JsonOption = None,
    csv_path: Annotated[
        Path | None, typer.Option("--csv", metavar="FILE", help="Also write a row a video.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a page to read.")
    ] = None,
) -> None:
    """Score any detectors' drones against labels, by overlap and by the distance between centers."""
    from motiondet.evaluate.label_style import load_style
    from motiondet.evaluate.output import CSV_START, evaluation_of, print_evaluation, write_csv
    from motiondet.evaluate.scoring import ScoringSettings, score_detectors
    from motiondet.labels.shelf import VideoShelf
    from motiondet.report import REPORT_MARK

    require_replaceable_text(json_path, ".json", '"label_style"')
    require_replaceable_text(csv_path, ".csv", CSV_START)
    require_replaceable_text(report, ".html", REPORT_MARK)
    detectors = _named(pred)
    styles = {
        name: load_style(path) for name, path in (_owned(text, list(detectors)) for text in style or [])
    }
    settings = ScoringSettings(iou, truth_offset, only, fps, parse_classes(drone_class), styles, from_frame)
    shelf = VideoShelf(videos or [], parse_size(frame_size), labels=truth)
    results = score_detectors(truth, detectors, settings, shelf)
    evaluation = evaluation_of(results, settings)
    print_evaluation(evaluation, settings)
    if json_path:
        write_json(json_path, evaluation)
    if csv_path:
        write_csv(csv_path, evaluation)
    if report:
        from motiondet.report.page import write_report

        write_report(report, truth.resolve().name, results, evaluation, settings, shelf)
        print(f"Read {report}")


def _named(paths: list[Path]) -> dict[str, Path]:
    """Each detector under its folder's name, with as much of the path as tells them apart."""
    whole = [path.resolve() for path in paths]
    for depth in range(1, max(len(path.parts) for path in whole) + 1):
        named = {"/".join(path.parts[-depth:]): given for path, given in zip(whole, paths, strict=True)}
        if len(named) == len(paths):
            return named
    raise UsageError("the same --pred is given twice")


def _owned(text: str, detectors: list[str]) -> tuple[str, Path]:
    """The detector and the file of one --style."""
    name, _, file = text.partition("=")
    if name in detectors and file:
        return name, Path(file)
    if len(detectors) > 1:
        raise UsageError(
            f"a style belongs to one detector: give --style NAME=FILE, with {' or '.join(detectors)}"
        )
    return detectors[0], Path(text)


def fit_style(
    truth: TruthOption,
    pred: Annotated[Path, typer.Option(metavar="DIR", help="A detector's results on training videos.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The .json file to write.")],
    truth_offset: TruthOffsetOption = 0,
    only: OnlyOption = "*",
    drone_class: DroneClassOption = None,
    videos: VideosOption = None,
    frame_size: FrameSizeOption = None,
) -> None:
    """Measure how much looser the labels' boxes are than a detector's, for `evaluate --style`."""
    from motiondet.evaluate import label_style
    from motiondet.evaluate.pairing import Predictions, load_truths
    from motiondet.labels.shelf import VideoShelf
    from motiondet.labels.sources import Reading

    require_replaceable_text(output, ".json", '"width_scale"')
    shelf = VideoShelf(videos or [], parse_size(frame_size), labels=truth)
    shelf.add_sources_of_results(pred)
    reading = Reading(shelf.size_of, drone_classes=parse_classes(drone_class))
    predictions = Predictions(pred, reading, only)
    pairs = [
        pair
        for pair in predictions.paired_with(load_truths(truth, reading, only), truth_offset)
        if not pair.missing
    ]
    warn([f"{pair.name}: {note}" for pair in pairs for note in pair.notes])
    style = label_style.fit_style({pair.name: (pair.truth.boxes.drones, pair.found) for pair in pairs})
    write_json(output, {"format": label_style.FORMAT, **asdict(style)})
    print(f"{output}: {style}, from {counted(len(pairs), 'video')}")
