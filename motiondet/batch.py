"""Videos in, result files out. One bad video never stops the rest."""

import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from motiondet.detections import FrameResult
from motiondet.errors import InputError
from motiondet.files import replacing, write_json
from motiondet.interface import FrameDetector
from motiondet.results.paths import ResultPaths, result_paths
from motiondet.results.summary import FAILED, PARTIAL, Summary, read_record
from motiondet.results.tables import HEADER, table_rows
from motiondet.terminal import with_progress
from motiondet.video.finding import videos_under
from motiondet.video.reader import VideoReader


class Outcome(NamedTuple):
    summary: Summary
    paths: ResultPaths | None  # None where nothing was written
    seconds: float = 0.0


def process_inputs(
    inputs: Iterable[Path], folder: Path, detector: FrameDetector, *, annotate: bool = False
) -> Iterator[Outcome]:
    """Process each video, and each video under each folder, once."""
    seen = set()
    for path in inputs:
        videos = videos_under(path) if path.is_dir() else [path]
        if not videos:
            yield Outcome(Summary(path, FAILED, "the folder holds no video files"), None)
        for video in videos:
            if video.resolve() not in seen:
                seen.add(video.resolve())
                yield process_video(video, folder, detector, annotate=annotate)


def process_video(video: Path, folder: Path, detector: FrameDetector, *, annotate: bool = False) -> Outcome:
    started = time.perf_counter()
    paths = result_paths(video, folder)
    try:
        with VideoReader(video) as reader, ExitStack() as stack:
            frames = stack.enter_context(closing(with_progress(reader, video.name, reader.stated_frames)))
            results = stack.enter_context(closing(detector.run(frames)))
            if annotate:
                from motiondet.results.annotation import annotating

                results = stack.enter_context(closing(annotating(results, video, paths.annotated)))
            summary = Summary(video)
            _write_tables(results, paths, summary)
        if reader.damage:
            summary.status, summary.problem = PARTIAL, reader.damage
    except InputError as error:
        summary = Summary(video, FAILED, error.cause)
        # A mistyped name leaves nothing behind, and an unplugged disk does not cost earlier results.
        if not video.exists() or read_record(paths.record).get("frames"):
            return Outcome(summary, None)
        _write_tables([], paths, summary)
    write_json(paths.record, summary.as_json(detector.describe()))
    return Outcome(summary, paths, time.perf_counter() - started)


def _write_tables(results: Iterable[FrameResult], paths: ResultPaths, summary: Summary) -> None:
    with ExitStack() as stack:
        table, candidates = (
            stack.enter_context(stack.enter_context(replacing(path)).open("w", encoding="utf-8", newline=""))
            for path in (paths.table, paths.candidates)
        )
        table.write(HEADER + "\n")
        candidates.write(HEADER + "\n")
        for result in results:
            table.write(table_rows(result.detections, result.time))
            candidates.write(table_rows(result.candidates, result.time))
            summary.add(result)
