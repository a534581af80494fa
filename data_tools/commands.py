"""`motiondet demo` and `motiondet convert`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from motiondet.commands.options import (
    DeviceOption,
    DroneClassOption,
    FrameSizeOption,
    OnlyOption,
    VideosOption,
    parse_classes,
    parse_size,
)
from motiondet.errors import InputError, UsageError
from motiondet.files import new_folder, replacing
from motiondet.terminal import counted, log, warn, with_progress

SCENE_NAME = "motiondet_demo.mp4"


def demo(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write.")] = Path(
        "demo"
    ),
    device: DeviceOption = "auto",
) -> None:
    """Render a short scene with a drone and a bird, and run the shipped model on it."""
    from data_tools.demo_scene import demo_scene
    from motiondet.batch.job import Extras
    from motiondet.batch.outcomes import drone_stretches
    from motiondet.batch.running import run_batch
    from motiondet.classify.devices import resolve_device
    from motiondet.results.layout import Layout
    from motiondet.settings import camera_settings
    from motiondet.video.writer import VideoWriter

    camera = camera_settings(None, device=resolve_device(device))
    video = output / SCENE_NAME
    scene = demo_scene()
    with replacing(video) as scratch, VideoWriter(scratch, scene.camera.frame_rate) as writer:
        for frame, shot in enumerate(with_progress(scene.shots(), "Rendering", scene.frames)):
            writer.write(shot.image, frame / scene.camera.frame_rate)
    log("Detecting. The first run after an install also compiles the kernels, which lowers its FPS.")
    (outcome,) = run_batch([video], output, [camera], Extras(annotate=True))
    if not (outcome.complete and outcome.name and drone_stretches(outcome.record)):
        raise InputError(video, "the drone was not found, so this install is faulty")
    layout = Layout(outcome.name)
    print(f"Watch {output / layout.annotated}; the boxes are in {output / layout.table}")


def convert(
    labels: Annotated[Path, typer.Argument(metavar="PATH", help="Labels or detections: a file or a folder.")],
    to: Annotated[Literal["drone-vs-bird", "mot", "yolo", "coco", "cvat"], typer.Option(help="The format.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new or empty folder.")],
    only: OnlyOption = "*",
    offset: Annotated[int, typer.Option(metavar="N", help="Add N to every frame number.")] = 0,
    every: Annotated[int, typer.Option(min=1, metavar="N", help="Keep every N-th labelled frame.")] = 1,
    keep_scores: Annotated[
        bool, typer.Option("--keep-scores", help="Write detections, not labels to correct or train on.")
    ] = False,
    drone_class: DroneClassOption = None,
    videos: VideosOption = None,
    frame_size: FrameSizeOption = None,
) -> None:
    """Write labels or detections in another format, to correct them or to train on them."""
    from data_tools.conversion import FORMATS, losses, prepared
    from motiondet.evaluate.pairing import load_truths
    from motiondet.labels.shelf import VideoShelf
    from motiondet.labels.sources import Reading

    if keep_scores and not FORMATS[to].holds_scores:
        raise UsageError(f"{to} has no place for scores")
    with new_folder(output) as scratch:
        shelf = VideoShelf(videos or [], parse_size(frame_size), labels=labels)
        shelf.add_sources_of_results(labels)
        read = load_truths(labels, Reading(shelf.size_of, drone_classes=parse_classes(drone_class)), only)
        converted = [
            prepared(name, video.shifted(offset), shelf, every_frames=every, keep_scores=keep_scores)
            for name, video in read.items()
        ]
        FORMATS[to].write(converted, scratch)
    warn([f"{video.name}: {note}" for video in converted for note in losses(video, to)])
    boxes = sum(len(video.labels.boxes) for video in converted)
    frames = sum(len(video.labels.labelled_frames) for video in converted)
    print(f"{output}: {boxes:,} boxes on {counted(frames, 'frame')} of {counted(len(converted), 'video')}")
