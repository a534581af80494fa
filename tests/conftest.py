import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from motiondet.cli import main

# No deadline, since the first example of a kernel waits for the compiler.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Call the command line. A traceback fails the test."""

    def call(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def real_data():
    if "MOTIONDET_DATA" not in os.environ:
        pytest.skip("MOTIONDET_DATA does not name a folder of real footage")
    return Path(os.environ["MOTIONDET_DATA"])


@pytest.fixture(scope="session")
def scene(tmp_path_factory):
    """Two seconds of the demo scene, with Drone-vs-Bird labels beside it."""
    from tests.scenes import write_labelled_scene

    return write_labelled_scene(tmp_path_factory.mktemp("scene") / "scene.mp4", frames=60)
