"""A real drone, cut out and flown over real footage, through H.264 and the whole detector."""

from itertools import chain, cycle, islice

import cv2
import numpy as np
import pytest

import motiondet
from benchmarks.variants import all_tracks
from data_tools.simulate.camera import Camera
from data_tools.simulate.cutouts import cut_out, look_of_cutout
from data_tools.simulate.recording import record
from data_tools.simulate.scene import Actor, Scene
from data_tools.simulate.sprites import Pose
from motiondet.detections import Detections
from motiondet.evaluate.matching import match_centers
from motiondet.labels.matlab import read_matlab
from motiondet.video.reader import VideoReader

HARBOR, TREES, HALL = (
    "halmstad/train/V_BIRD_011.mp4",
    "halmstad/train/V_BIRD_021.mp4",
    "no-drones/lab_people_1.mp4",
)


def flight(*waypoints):
    """From (frame, x, y) to a center for each frame."""
    frames, xs, ys = zip(*waypoints, strict=True)
    return [(np.interp(n, frames, xs), np.interp(n, frames, ys)) for n in range(frames[-1] + 1)]


FLIGHTS = {
    "60 s hover": {
        "over": HARBOR,
        "path": flight((0, -30, 200), (60, 400, 120), (1860, 400, 120), (1900, 680, 60)),
    },
    "still, then leaving": {"over": HARBOR, "path": flight((0, 420, 130), (300, 420, 130), (400, 100, 60))},
    "moving trees": {
        "over": TREES,
        "path": flight((0, 660, 250), (80, 400, 420), (200, 90, 440), (260, 150, 200)),
    },
    "passing a bird": {
        "over": HARBOR,
        "path": flight((0, 60, 100), (200, 600, 120)),
        "bird": flight((0, 600, 122), (200, 60, 98)),
    },
    "5 px of shake": {
        "over": HARBOR,
        "path": flight((0, 30, 100), (150, 400, 280), (250, 600, 200)),
        "shake_px": 5,
    },
    "60 px a frame": {"over": HARBOR, "zoom": 3, "path": flight((0, -1800, 900), (63, 1980, 300))},
    "300 px in a hall": {
        "over": HALL,
        "path": flight((0, 1250, 300), (50, 600, 200), (99, 400, 150)),
        "span_px": 300,
    },
}


@pytest.fixture(scope="module")
def fly(real_data, tmp_path_factory):
    def look(clip):
        video = real_data / f"halmstad/{clip}.mp4"
        cutouts = cut_out(video, read_matlab(video.with_name(f"{video.stem}_LABELS.mat")))
        return look_of_cutout(max(cutouts, key=lambda cutout: cutout.span_px))

    drone_look, bird_look = look("train/V_DRONE_021"), look("val/V_BIRD_048")

    def pictures(name, zoom=1):
        """To and fro, for as long as needed."""
        with VideoReader(real_data / name) as reader:
            images = [frame.bgr() for frame in islice(reader, 120)]
        return (cv2.resize(image, None, fx=zoom, fy=zoom) for image in cycle(images + images[-2:0:-1]))

    def call(over, path, bird=None, span_px=32, shake_px=0, cut_to=None, zoom=1):
        actors = [Actor("drone", drone_look, [Pose(x, y, span_px) for x, y in path], lens_px=0.3)]
        actors += [Actor("bird", bird_look, [Pose(x, y, 26) for x, y in bird], lens_px=0.3)] if bird else []
        backdrop = (
            chain(islice(pictures(over), len(path) // 2), pictures(cut_to))
            if cut_to
            else pictures(over, zoom)
        )
        video = tmp_path_factory.mktemp("flight") / "flight.mp4"
        truth = record(Scene(len(path), backdrop, actors, Camera(noise_levels=0.5, shake_px=shake_px)), video)
        return video, truth.boxes.drones

    return call


def drones_in(video):
    return Detections.from_rows(row for frame in motiondet.detect(video) for row in frame.detections.drones)


def on_drone(truth, found):
    """Within 10 px, or for a large drone, a tenth of its width."""
    limit_px = max(10.0, 0.1 * (truth.boxes[:, 2] - truth.boxes[:, 0]).max())
    return match_centers(truth, found, Detections.none(), limit_px).true_rows >= 0


@pytest.mark.parametrize("name", FLIGHTS)
def test_one_id_covers_the_flight_and_leaves_no_ghost(fly, name):
    video, truth = fly(**FLIGHTS[name])
    figures = {}
    for stage, found in (("tracks", all_tracks(video)), ("drones", drones_in(video))):
        hits = on_drone(truth, found)
        main_track = np.bincount(found.tracks[hits], minlength=1).argmax()
        figures[stage] = round((found.tracks[hits] == main_track).sum() / len(truth), 3)
    assert min(figures.values()) >= 0.9
    assert len(set(found.tracks)) == 1


def test_after_a_cut_the_drone_is_found_again_within_a_second(fly):
    video, truth = fly(HARBOR, flight((0, 60, 100), (199, 560, 150)), cut_to=TREES)
    found = drones_in(video)
    frames = found.frames[on_drone(truth, found)]
    live = motiondet.Detector()
    with VideoReader(video) as reader:
        seen = [frame.index for frame in reader if len(live.update(frame.bgr()).drones)]
    assert set(range(130, 200)) <= set(frames) & set(seen)
