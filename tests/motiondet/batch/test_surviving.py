"""Whole commands, disturbed. MOTIONDET_BATCH_CLIPS=1000 gives the full trial, with twenty kills."""

import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from data_tools.simulate.casting import Wishes
from data_tools.simulate.recording import record_clips

CLIPS = int(os.environ.get("MOTIONDET_BATCH_CLIPS", "100"))
KILLS = max(CLIPS // 50, 3)
ISOLATED = [
    "unshare",
    "--user",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "-",
]


def command(videos, output, *options):
    return [sys.executable, "-m", "motiondet", "detect", videos, "-o", output, *options]


def results(folder):
    files = (*folder.glob("*.csv"), *folder.glob("candidates/*.csv"), *folder.glob("*.json"))
    return {file.relative_to(folder): file.read_bytes() for file in files}


def damaged(content, kind):
    half = len(content) // 2
    return [content[:half], content[:half] + bytes(range(200)) + content[half + 200 :], content[:40]][
        kind % 3
    ]


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    """A folder with one clip in twenty damaged and each name used twice, and its undisturbed results."""
    sources, videos, output = (tmp_path_factory.mktemp(name) for name in ("sources", "videos", "calm"))
    record_clips(Wishes(frames=30, size=(320, 240), span_range_px=(20, 60)), 5, 5, sources)
    contents = [path.read_bytes() for path in sorted(sources.glob("*.mp4"))]
    for number in range(CLIPS):
        path, content = videos / f"camera{number % 2}" / f"{number // 2}.mp4", contents[number % 5]
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(damaged(contents[number // 20 % 5], number // 20) if number % 20 == 7 else content)
    assert subprocess.run(command(videos, output, "--jobs", "1"), capture_output=True).returncode == 1
    calm = results(output)
    assert len(calm) == 3 * CLIPS and any(b",drone," in content for content in calm.values())
    return videos, calm


def test_a_batch_that_is_killed_again_and_again_ends_like_a_calm_one(batch, tmp_path):
    (videos, calm), chance = batch, random.Random(0)
    for kill, target in enumerate(sorted(chance.sample(range(1, int(0.85 * CLIPS)), KILLS))):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "start_new_session": True}
        quiet["preexec_fn"] = lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        )  # background jobs ignore it
        done = max(target, len(list(tmp_path.glob("*.json"))) + 1)
        with subprocess.Popen(command(videos, tmp_path), **quiet) as run:
            while len(list(tmp_path.glob("*.json"))) < done and run.poll() is None:
                time.sleep(0.005)
            time.sleep(chance.uniform(0, 0.03))
            stop, how = [(os.killpg, signal.SIGKILL), (os.kill, signal.SIGKILL), (os.killpg, signal.SIGINT)][
                kill % 3
            ]
            stop(run.pid, how)
            assert (
                b"Traceback" not in run.communicate(timeout=60)[1]
            )  # the pipe closes once no worker is left
        assert results(tmp_path).items() < calm.items()
    assert subprocess.run(command(videos, tmp_path), capture_output=True).returncode == 1
    assert results(tmp_path) == calm


def test_a_cluster_that_loses_a_node_ends_like_a_calm_run(batch, tmp_path):
    if sys.platform != "linux" or subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        pytest.skip("`unshare` and `ip` cannot make a network of loopback alone")
    videos, calm = batch
    # Without this file, Ray's head asks for cloud metadata, even with its statistics off.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("max_workers: 1")
    offline = {
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "HOME": str(tmp_path),
    }
    trial = [
        sys.executable,
        Path(__file__).with_name("ray_trial.py"),
        videos,
        tmp_path / "out",
        str(CLIPS // 3),
    ]
    subprocess.run([*ISOLATED, *trial], env=os.environ | offline, check=True, timeout=120 + CLIPS)
    assert results(tmp_path / "out") == calm
