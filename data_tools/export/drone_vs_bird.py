"""Drone-vs-Bird text: NAME.txt, with a line for each labelled frame."""

from pathlib import Path

from data_tools.export.job import Video, write_text
from motiondet.text_tables import decimals


def write_drone_vs_bird(videos: list[Video], folder: Path) -> None:
    for video in videos:
        lines = (
            " ".join([f"{frame} {len(boxes)}", *(f"{decimals(*row[4:])} {row.label}" for row in boxes)])
            + "\n"
            for frame, boxes in video.by_frame()
        )
        write_text(folder / f"{video.name}.txt", "".join(lines))
