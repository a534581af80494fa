"""What each part of the detector is worth: `python -m benchmarks.ablation DATA...`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import typer

from benchmarks.accuracy import f1_of, scored
from benchmarks.variants import Run, run
from data_tools.labelled_videos import labelled_videos
from motiondet.evaluate.scoring import ScoredVideo
from motiondet.evaluate.tally import MAIN_LIMIT_PX
from motiondet.labels.video_labels import Labels
from motiondet.presets import DEFAULT, PAPER
from motiondet.terminal import print_table
from motiondet.workers import map_on_cores

PAST_ONLY = replace(DEFAULT.verdicts, verdict_delay_frames=0, lasting_frames=0, delay_frames=0)
UNSWERVING = replace(DEFAULT.verdicts, swerve_discount=0)
VARIANTS: dict[str, Callable[[Path], Run]] = {
    "default": run,
    "no box head": partial(run, box_head=False),
    "no reaching back": partial(run, preset=replace(DEFAULT, verdicts=PAST_ONLY)),
    "no swerving rule": partial(run, preset=replace(DEFAULT, verdicts=UNSWERVING)),
    "no holding": partial(run, preset=replace(DEFAULT, tracks=replace(DEFAULT.tracks, max_held=0))),
    "each crop judged alone": partial(run, preset=replace(DEFAULT, verdicts=PAPER.verdicts)),
}


def _scored(variant: str, labelled: tuple[Path, Labels]) -> ScoredVideo:
    video, labels = labelled
    found, frames, _ = VARIANTS[variant](video)
    return scored(found, frames, labels)


def main(data: list[Path]) -> None:
    videos, rows = list(labelled_videos(data, 0, ()).items()), []
    for variant in VARIANTS:
        rows.append([variant, *f1_of(list(map_on_cores(partial(_scored, variant), videos)))])
    print_table("Drone F1 of the shipped model", ["Variant", f"At {MAIN_LIMIT_PX} px", "At IoU 0.5"], rows)


if __name__ == "__main__":
    typer.run(main)
