"""A whole batch: plan the jobs, have them done, and publish each as it ends."""

import hashlib
import json
import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from motiondet.batch.folder import OutputFolder
from motiondet.batch.inputs import find_inputs, stamp_of
from motiondet.batch.job import Extras, Job, detector_for, do_job, write_failure
from motiondet.batch.outcomes import Outcome, announce, sum_up
from motiondet.cores import usable_cores
from motiondet.errors import InputError, UsageError
from motiondet.report.index import write_index
from motiondet.results.layout import Layout
from motiondet.results.summary import FAILED, read_record
from motiondet.settings import CameraSettings
from motiondet.terminal import with_progress
from motiondet.workers import WorkerDiedError, as_finished

MOST_CUDA_JOBS = 4  # each holds some hundred MB of the GPU


def run_batch(
    inputs: Sequence[Path],
    output: Path,
    cameras: Sequence[CameraSettings],
    extras: Extras,
    *,
    processes: int | None = None,
    cluster: str | None = None,
) -> list[Outcome]:
    """Announce each video as it ends. Each takes the first of `cameras` that fits it."""
    if output.exists() and not output.is_dir():
        raise UsageError(f"--output takes a folder, and {output} is a file")
    # Loading each detector here makes a wrong setting fail before anything is written.
    described = [(camera, detector_for(camera.options, extras).describe()) for camera in cameras]
    if processes is None:
        on_cuda = any(description["device"] == "cuda" for _, description in described)
        processes = min(usable_cores(), MOST_CUDA_JOBS) if on_cuda else usable_cores()
    folder, outcomes = OutputFolder(output), []
    with folder.opened():
        plan = list(_plan(inputs, folder, described, extras))
        for outcome in (step for step in plan if isinstance(step, Outcome)):
            outcomes.append(outcome)
            announce(outcome)
        jobs = [step for step in plan if isinstance(step, Job)]
        with closing(_execute(jobs, processes, cluster)) as finished:
            for place, result in with_progress(finished, "Videos", len(jobs)) if jobs[1:] else finished:
                outcomes.append(_conclude(jobs[place], result, folder))
                announce(outcomes[-1])
        sum_up(outcomes, write_index(output, folder.records, outcomes))
    return outcomes


def _plan(
    inputs: Sequence[Path],
    folder: OutputFolder,
    described: list[tuple[CameraSettings, dict[str, Any]]],
    extras: Extras,
) -> Iterator[Job | Outcome]:
    """Names are settled here, in the inputs' order, so that they do not depend on which job ends first."""
    for video in find_inputs(inputs):
        if isinstance(video, InputError):
            yield Outcome.failed(Path(video.path), video.cause)
        elif not os.path.lexists(video):
            yield Outcome.failed(video, "no such file")
        elif not (fitting := [pair for pair in described if pair[0].fits(video)]):
            yield Outcome.failed(video, "the `videos` of no settings file fit it")
        else:
            camera, description = fitting[0]
            facts = [version("motiondet"), stamp_of(video), description, camera.frame_rate, extras]
            digest = hashlib.sha256(json.dumps(facts).encode()).hexdigest()
            if name := folder.finished_name(video, digest):
                yield Outcome(video, name, folder.records[name], seconds=None)
            else:
                name = folder.reserve_name(video)
                draft = folder.draft_of(name)
                yield Job(video, name, draft, camera.options, camera.frame_rate, extras, description, digest)


def _execute(
    jobs: list[Job], processes: int, cluster: str | None
) -> Generator[tuple[int, float | Exception], None, None]:
    if cluster and jobs:
        from motiondet.batch.cluster import on_cluster

        yield from on_cluster(jobs, cluster)
    elif len(jobs) == 1:  # there is no rest to protect, so it needs no process of its own
        yield 0, do_job(replace(jobs[0], progress=True))
    else:
        yield from as_finished(do_job, jobs, processes)


def _conclude(job: Job, result: float | Exception, folder: OutputFolder) -> Outcome:
    if isinstance(result, WorkerDiedError):
        write_failure(job, result)
        result = 0.0
    elif isinstance(result, Exception):
        raise result
    record = read_record(job.draft / Layout(job.name).record)
    if record["status"] == FAILED and folder.records.get(job.name, {}).get("frames"):
        return Outcome.failed(job.video, record["problem"])  # a failing disk must not cost earlier results
    folder.publish(job.name)
    return Outcome(job.video, job.name, record, result)
