"""`motiondet evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from motiondet.commands.options import JsonOption, TruthOffsetOption
from motiondet.errors import UsageError
from motiondet.files import require_json_name, write_json
from motiondet.terminal import log, print_table

COLUMNS = {
    "matches": "Matches",
    "misses": "Misses",
    "false_alarms": "False",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "mcd": "MCD px",
}


def evaluate(
    truth: Annotated[Path, typer.Option(metavar="PATH", help="A label file, or a folder of them.")],
    pred: Annotated[list[Path], typer.Option(metavar="DIR", help="A results folder; repeat to compare.")],
    truth_offset: TruthOffsetOption = 0,
    only: Annotated[str, typer.Option(metavar="PATTERN", help="Score only such names, as in 'V_*'.")] = "*",
    json_path: JsonOption = None,
) -> None:
    """Score drone detections against labels, by the distance between centers."""
    from motiondet.evaluate.scoring import LIMITS_PX, load_truths, score_results

    require_json_name(json_path)
    folders = {folder.resolve().name: folder for folder in pred}
    if len(folders) < len(pred):
        raise UsageError("results are reported under their folders' names, so those must differ")
    truths = load_truths(truth, truth_offset, only)
    results = {name: score_results(truths, folder, only) for name, folder in folders.items()}
    for name, scores in results.items():
        figures = {video: counts[LIMITS_PX[0]].figures() for video, counts in scores.videos.items()}
        rows = [*figures.items(), ("overall", scores.overall[LIMITS_PX[0]].figures())]
        print_table(
            f"{name}: drones within {LIMITS_PX[0]} px",
            ["Video", *COLUMNS.values()],
            [[video, *(row[key] for key in COLUMNS)] for video, row in rows],
        )
        for note in scores.notes:
            log(f"warning: {name}: {note}")
    if json_path:
        write_json(json_path, {name: scores.as_json() for name, scores in results.items()})
