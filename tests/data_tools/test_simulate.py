import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocotools import mask as coco_masks

from data_tools.simulate.camera import Camera
from data_tools.simulate.cutouts import cut_out
from data_tools.simulate.looks import KINDS, look_of
from data_tools.simulate.scene import Actor, Scene
from data_tools.simulate.sprites import Paint, Pose
from motiondet.evaluate.pairing import load_truths
from motiondet.labels.sources import Reading

SMALL = ("--frames", 6, "--size", "200x150")
BLACK = Paint(np.zeros((6, 3)), np.zeros(3), 0)


@settings(max_examples=40)
@given(
    st.sampled_from([kind for kind in KINDS if kind != "airplane"]),
    st.integers(0, 2**32),
    st.integers(4, 400),
    st.integers(0, 300),
)
def test_the_mask_is_where_the_object_was_drawn_and_the_box_is_tight(kind, seed, span_px, x):
    """Black on white, so without the airplane and its lamp."""
    random = np.random.default_rng(seed)
    actor = Actor(
        "thing",
        look_of(KINDS[kind].build(random), BLACK, random),
        [Pose(x, 150, span_px, *random.normal(size=4))],
    )
    white = [np.full((300, 300, 3), 255, np.uint8)]
    ((image, rows, masks),) = Scene(1, white, [actor], Camera(lens_px=0, noise_levels=0)).shots()
    darkness, covered = 255 - image[..., 0].astype(int), np.zeros((300, 300), bool)
    for row, mask in zip(rows, masks, strict=True):
        covered[row.y : row.y + row.h, row.x : row.x + row.w] = mask.covered
        assert all(
            edge.any()
            for edge in (mask.covered[0], mask.covered[-1], mask.covered[:, 0], mask.covered[:, -1])
        )
    assert darkness[~covered].max() <= min(darkness[covered].min(initial=255), 64)
    assert rows or not 20 < x < 280


def test_a_seed_gives_the_same_files_and_the_masks_fit_the_boxes(cli, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        assert cli("simulate", "-o", tmp_path / name, "--clips", 8, "--seed", seed, *SMALL).status == 0
    a, b, c = ([path.read_bytes() for path in sorted((tmp_path / name).iterdir())] for name in "abc")
    assert len(a) == 16 and a == b and not set(a) & set(c)
    annotations = [entry for text in a[::2] for entry in json.loads(text)["annotations"]]
    assert len(annotations) > 100
    for entry in annotations:
        packed = coco_masks.frPyObjects(entry["segmentation"], 150, 200)
        assert (coco_masks.toBbox(packed).tolist(), coco_masks.area(packed)) == (entry["bbox"], entry["area"])


def test_footage_keeps_its_own_labels_and_gives_cutouts(cli, scene, tmp_path):
    assert (
        cli(
            "simulate", "-o", tmp_path / "over", "--over", scene, "--clips", 1, "--drones", 0, "--others", 0
        ).status
        == 0
    )
    ours, theirs = (
        next(iter(load_truths(path, Reading()).values())) for path in (tmp_path / "over", scene.parent)
    )
    assert list(ours.boxes) == list(theirs.boxes) and ours.length == 60

    drones = replace(theirs, boxes=theirs.boxes.drones)
    cutout = next(cut_out(scene, drones))
    assert cutout.label == "drone" and cutout.span_px == pytest.approx(list(drones.boxes)[15].w, abs=8)


def test_a_drone_free_clip_has_no_drone(cli, tmp_path):
    assert "drone" not in cli("simulate", "-o", tmp_path / "a", "--drones", 0, *SMALL).out.split(": ")[1]
