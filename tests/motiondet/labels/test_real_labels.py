import csv

from motiondet.evaluate.pairing import load_truths
from motiondet.labels.sources import Reading


def test_every_drone_vs_bird_file_loads(real_data):
    videos = load_truths(real_data / "drone-vs-bird", Reading()).values()
    assert len(videos) == 77
    assert sum(len(video.labelled_frames) for video in videos) == 106_485
    assert sum(len(video.boxes) for video in videos) == 119_259


def test_halmstad_labels_have_the_listed_counts(real_data):
    with (real_data / "halmstad/clips.csv").open() as file:
        listed = {row["clip"]: (int(row["frames"]), int(row["boxes"])) for row in csv.DictReader(file)}
    listed["V_AIRPLANE_002"] = (301, 301)  # the list leaves out frame 262, whose box is stored as a struct
    videos = load_truths(real_data / "halmstad", Reading(), only="[VI]*_*")
    assert {name: (video.length, len(video.boxes)) for name, video in videos.items()} == listed
