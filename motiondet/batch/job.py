"""One video's job, which is the same in this process, in a worker and on a cluster."""

import errno
import json
import shutil
import time
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from motiondet.batch.folder import digest_of
from motiondet.batch.inputs import stamp_of
from motiondet.detections import FrameResult
from motiondet.errors import InputError, MotiondetError
from motiondet.files import write_json
from motiondet.interface import FrameDetector
from motiondet.loading import load_detector
from motiondet.results.layout import Layout
from motiondet.results.summary import FAILED, PARTIAL, Summary
from motiondet.results.tables import HEADER, read_table, table_rows
from motiondet.terminal import with_progress
from motiondet.video.opening import open_video

OUTPUT_ERRORS = {
    errno.ENOSPC,
    errno.EDQUOT,
    errno.EROFS,
    errno.EFBIG,
}  # every other video would meet them too


class Extras(NamedTuple):
    annotate: bool = False
    show_motion: bool = False
    clips: bool = False


@dataclass(frozen=True)
class Job:
    video: Path
    name: str
    draft: Path  # the folder to write into
    options: dict[str, Any]  # for `load_detector`, as plain JSON values
    frame_rate: float | None  # of a folder of frames
    extras: Extras
    description: dict[str, Any]  # of the detector
    digest: str  # of all that decides the results
    progress: bool = False


def detector_for(options: dict[str, Any], extras: Extras) -> FrameDetector:
    """It is loaded once, unless its model file changes."""
    stamp = stamp_of(Path(options["model"])) if "model" in options else ""
    return _load(json.dumps({**options, "keep_motion": extras.show_motion}), stamp)


@lru_cache(maxsize=8)
def _load(options: str, model_stamp: str) -> FrameDetector:
    return load_detector(**json.loads(options))


def do_job(job: Job) -> float:
    """Fill the draft folder, and give the seconds that it took. A bad video gives a failed record."""
    detector = detector_for(job.options, job.extras)
    started = time.perf_counter()
    if detector.describe()["model"] != job.description["model"]:
        raise MotiondetError(f"the model {job.description['model']['name']} changed during the run")
    try:
        summary, concealed = _detect(job, detector, one_thread=False)
        if concealed:  # how a decoder patches up damage depends on its threads
            summary, _ = _detect(job, detector, one_thread=True)
        write_record(job, summary, detector.describe())
    except Exception as error:  # whatever one video provokes must not stop the rest
        if isinstance(error, OSError) and error.errno in OUTPUT_ERRORS:
            raise
        write_failure(job, error)
    return time.perf_counter() - started


def write_failure(job: Job, error: Exception) -> None:
    known = isinstance(error, MotiondetError)
    cause = error.cause if isinstance(error, InputError) else f"{error}" if known else f"{error!r}"
    summary = Summary(job.video, FAILED, cause)
    _clear_draft(job)
    _write_tables([], job, summary)
    write_record(job, summary, job.description)


def write_record(job: Job, summary: Summary, description: dict[str, Any]) -> None:
    files = sorted(file for file in job.draft.rglob("*") if file.is_file())
    digests = {file.relative_to(job.draft).as_posix(): digest_of(file) for file in files}
    finished = {"job": None if summary.status == FAILED else job.digest, "files": digests}
    write_json(job.draft / Layout(job.name).record, summary.as_json(description) | finished)


def _clear_draft(job: Job) -> None:
    shutil.rmtree(job.draft, ignore_errors=True)
    (job.draft / Layout(job.name).candidates).parent.mkdir(parents=True)


def _detect(job: Job, detector: FrameDetector, *, one_thread: bool) -> tuple[Summary, bool]:
    """The summary, and whether the decoder met damage inside the stream."""
    summary, layout = Summary(job.video), Layout(job.name)
    _clear_draft(job)
    with open_video(job.video, job.frame_rate, one_thread=one_thread) as reader, ExitStack() as stack:
        frames = iter(reader)
        if job.progress:
            frames = stack.enter_context(closing(with_progress(frames, job.video.name, reader.stated_frames)))
        results = stack.enter_context(closing(detector.run(frames)))
        if job.extras.annotate:
            from motiondet.results.annotation import annotating

            again = open_video(job.video, job.frame_rate, one_thread=one_thread)
            stack.push(again)
            drawn = annotating(results, again, job.draft / layout.annotated, rejected=job.extras.show_motion)
            results = stack.enter_context(closing(drawn))
        _write_tables(results, job, summary)
    if reader.damage:
        summary.status, summary.problem = PARTIAL, reader.damage
    if job.extras.clips and len(drones := read_table(job.draft / layout.table).drones):
        from motiondet.results.clips import write_clips

        with open_video(job.video, job.frame_rate, one_thread=one_thread) as again:
            write_clips(again, drones, job.draft, layout)
    return summary, reader.concealed


def _write_tables(results: Iterable[FrameResult], job: Job, summary: Summary) -> None:
    layout = Layout(job.name)
    with ExitStack() as stack:
        table, candidates = (
            stack.enter_context((job.draft / file).open("w", encoding="utf-8", newline=""))
            for file in (layout.table, layout.candidates)
        )
        table.write(HEADER + "\n")
        candidates.write(HEADER + "\n")
        for result in results:
            table.write(table_rows(result.detections, result.time))
            candidates.write(table_rows(result.candidates, result.time))
            summary.add(result)
