"""Filling the page's template."""

from collections.abc import Mapping
from pathlib import Path

from motiondet.evaluate.output import MEASURES, VIDEO_MEASURES, Evaluation, Measure
from motiondet.evaluate.scoring import Scores, ScoringSettings
from motiondet.evaluate.tally import MAIN_LIMIT_PX
from motiondet.labels.shelf import VideoShelf
from motiondet.report import REPORT_MARK, render_page
from motiondet.report.curves import COLORS, draw_curves
from motiondet.report.pictures import worst_errors
from motiondet.report.timelines import BINS, timeline


def write_report(
    path: Path,
    title: str,
    results: Mapping[str, Scores],
    evaluation: Evaluation,
    settings: ScoringSettings,
    shelf: VideoShelf,
) -> None:
    first = next(iter(evaluation.values()))
    errors, problems = worst_errors(results, shelf)
    render_page(
        "page.html",
        path,
        mark=REPORT_MARK,
        title=title,
        results=results,
        evaluation=evaluation,
        settings=settings,
        videos=list(first["videos"]),
        true_boxes=first["overall"]["matches"] + first["overall"]["misses"],
        colors={name: COLORS[number % len(COLORS)] for number, name in enumerate(evaluation)},
        measures=[(measure, _leaders(measure, evaluation)) for measure in MEASURES],
        video_measures=VIDEO_MEASURES,
        limit_px=MAIN_LIMIT_PX,
        curves=draw_curves(evaluation, settings.iou),
        timeline=timeline,
        bins=BINS,
        errors=errors,
        picture_problems=problems,
    )


def _leaders(measure: Measure, evaluation: Evaluation) -> list[str]:
    """The detectors with the best figure, unless all are alike."""
    values = {
        name: value
        for name, result in evaluation.items()
        if (value := measure.of(result["overall"])) is not None
    }
    if len(set(values.values())) < 2:
        return []
    best = (max if measure.best == "highest" else min)(values.values())
    return [name for name, value in values.items() if value == best]
