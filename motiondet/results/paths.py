"""Where a video's results go."""

from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from motiondet.results.summary import read_record
from motiondet.results.tables import CANDIDATES_FOLDER
from motiondet.video.finding import ANNOTATED_SUFFIX


class ResultPaths(NamedTuple):
    table: Path
    candidates: Path
    record: Path
    annotated: Path


def result_paths(video: Path, folder: Path) -> ResultPaths:
    """Files under the video's own name, unless that would replace any but its own earlier results."""
    source = video.resolve()
    with_folder = f"{video.absolute().parent.name}_{video.stem}"
    for name in chain([video.stem, with_folder], (f"{with_folder}_{number}" for number in count(2))):
        paths = ResultPaths(
            folder / f"{name}.csv",
            folder / CANDIDATES_FOLDER / f"{name}.csv",
            folder / f"{name}.json",
            folder / f"{name}{ANNOTATED_SUFFIX}",
        )
        if read_record(paths.record).get("source") == str(source) or not any(map(Path.exists, paths)):
            break
    return paths
