import json
import re
import shutil

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from data_tools.conversion import FORMATS
from data_tools.export.job import Video
from motiondet.detections import Detection
from motiondet.evaluate.pairing import load_truths
from motiondet.labels.sources import Reading
from motiondet.labels.video_labels import Labels

quarters = st.integers(4, 400).map(lambda n: n / 4)
detections = st.builds(
    Detection,
    st.integers(0, 7),
    st.none() | st.integers(0, 2),
    st.sampled_from(["drone", "bird"]),
    st.integers(1, 99).map(lambda n: n / 100),
    *[quarters] * 4,
)


def contents(labels, *, scores=False):
    return sorted((row.frame, row.label, *np.round(row[4:], 2), row.score * scores) for row in labels.boxes)


@pytest.mark.parametrize("target", FORMATS)
@settings(max_examples=25)
@given(
    rows=st.lists(detections, max_size=12),
    scored=st.booleans(),
    name=st.sampled_from(["a.b", "clip_7", "é 鳥"]),
)
def test_labels_come_back_from_every_format(tmp_path_factory, target, rows, scored, name):
    scored = scored and FORMATS[target].holds_scores
    labels = Labels.of_frames(rows, range(9), scored=scored, size=(640, 360))
    folder = tmp_path_factory.mktemp("out")
    FORMATS[target].write([Video(name, labels, None)], folder)
    back = load_truths(folder, Reading(lambda name: (640, 360)))[name]
    assert contents(back, scores=scored) == contents(labels, scores=scored)
    assert back.closed_at(9).labelled_frames.tolist() == list(range(9))


def test_yolo_gets_the_frames_and_reads_back_only_those(cli, scene, tmp_path):
    assert (
        cli("convert", scene.with_suffix(".txt"), "--to", "yolo", "-o", tmp_path, "--every", 25).status == 0
    )
    assert cv2.imread(str(tmp_path / "images/scene_000025.jpg")).shape == (540, 960, 3)
    back, whole = (load_truths(path, Reading())["scene"] for path in (tmp_path, scene.parent))
    assert back.labelled_frames.tolist() == [0, 25, 50]
    assert contents(back) == [row for row in contents(whole) if row[0] % 25 == 0]


def test_detections_become_labels_to_correct_and_train_on(cli, scene, tmp_path):
    cli("detect", scene, "-o", tmp_path / "found")
    assert (
        "no labels" in cli("crops", shutil.copy(scene, tmp_path / "found"), "-o", tmp_path / "crops.npz").err
    )
    assert cli("convert", tmp_path / "found", "--to", "cvat", "-o", tmp_path / "cvat").status == 0
    run = cli("crops", shutil.copy(scene, tmp_path), tmp_path / "cvat", "-o", tmp_path / "crops.npz")
    assert run.status == 0 and re.search(r"1\d drone", run.out)


def test_nothing_is_written_over_or_outside_the_folder(cli, scene, tmp_path):
    assert "not an empty folder" in cli("convert", scene.parent, "--to", "mot", "-o", scene.parent).err
    coco = {"images": [{"id": 1, "file_name": "C:/x/../a:b_1.jpg"}], "categories": [], "annotations": []}
    (tmp_path / "in.json").write_text(json.dumps(coco))
    assert "file's name" in cli("convert", tmp_path / "in.json", "--to", "mot", "-o", tmp_path / "out").err
    assert not any((tmp_path / "out").iterdir())


@pytest.mark.parametrize("target", ["drone-vs-bird", "mot", "coco", "cvat"])
def test_real_labels_come_back(cli, real_data, tmp_path, target):
    source = real_data / "drone-vs-bird"
    assert cli("convert", source, "--to", target, "-o", tmp_path, "--only", "[0-9]*").status == 0
    before, after = (load_truths(path, Reading(), "[0-9]*") for path in (source, tmp_path))
    assert before and {name: contents(v) for name, v in before.items()} == {
        n: contents(v) for n, v in after.items()
    }
