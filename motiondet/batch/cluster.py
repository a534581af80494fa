"""Jobs on a Ray cluster. Nodes read videos from a shared path; the model and results travel by Ray."""

import logging
import os
from collections.abc import Generator
from dataclasses import replace
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from motiondet.batch.job import Job, do_job
from motiondet.classify.model_file import SHIPPED_MODEL
from motiondet.cores import CORES_VARIABLE
from motiondet.errors import MotiondetError, UsageError
from motiondet.workers import WorkerDiedError

RETRIES = 3  # after the loss of a worker or a node
MIN_PENDING = 64  # tasks; a backlog tells a cluster that can grow to do so

_model_folders: dict[str, TemporaryDirectory[str]] = {}  # on a node, by the model's digest


def on_cluster(jobs: list[Job], address: str) -> Generator[tuple[int, float | Exception], None, None]:
    """As `workers.as_finished`, with each job's files in its draft folder here."""
    ray = _connect(address)
    try:
        task = ray.remote(num_cpus=1, max_retries=RETRIES)(_do_on_node)
        paths = {job.options.get("model") for job in jobs}
        models = {path: ray.put(Path(path or SHIPPED_MODEL).read_bytes()) for path in paths}
        most = max(2 * int(ray.cluster_resources().get("CPU", 0)), MIN_PENDING)
        waiting, pending = iter(enumerate(jobs)), dict[Any, int]()
        for _ in jobs:
            for place, job in islice(waiting, most - len(pending)):
                sent = replace(job, video=job.video.absolute())
                pending[task.remote(sent, models[job.options.get("model")])] = place
            (reference,), _ = ray.wait(list(pending))
            place = pending.pop(reference)
            try:
                seconds, files = ray.get(reference)
            except ray.exceptions.RayTaskError as error:
                raise MotiondetError(f"a node cannot work: {error.cause}") from error
            except ray.exceptions.RayError:
                yield place, WorkerDiedError()
                continue
            for name, content in files.items():
                (jobs[place].draft / name).parent.mkdir(parents=True, exist_ok=True)
                (jobs[place].draft / name).write_bytes(content)
            yield place, seconds
    finally:
        ray.shutdown()


def _connect(address: str) -> Any:
    if find_spec("ray") is None:
        raise UsageError(
            '--cluster needs Ray: run pip install ".[cluster]" in the checkout, on each node too'
        )
    if address == "local":
        raise UsageError("--cluster takes a running cluster's address; for this machine alone, leave it out")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray

    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise MotiondetError(f"cannot join the cluster at {address}: {str(error).splitlines()[0]}") from error
    return ray


def _do_on_node(job: Job, model: bytes) -> tuple[float, dict[str, bytes]]:
    os.environ[CORES_VARIABLE] = "1"  # Ray runs a task on each core
    facts = job.description["model"]
    if facts["sha256"] not in _model_folders:
        _model_folders[facts["sha256"]] = TemporaryDirectory()
    path = Path(_model_folders[facts["sha256"]].name) / facts["name"]
    if not path.exists():
        path.write_bytes(model)
    with TemporaryDirectory() as scratch:
        draft = Path(scratch) / "draft"
        seconds = do_job(replace(job, draft=draft, options={**job.options, "model": str(path)}))
        files = (file for file in draft.rglob("*") if file.is_file())
        return seconds, {file.relative_to(draft).as_posix(): file.read_bytes() for file in files}
