"""`motiondet demo`."""

from pathlib import Path
from typing import Annotated

import typer

from motiondet.commands.options import DeviceOption
from motiondet.errors import InputError
from motiondet.files import replacing
from motiondet.terminal import log, with_progress

SCENE_NAME = "motiondet_demo.mp4"


def demo(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write.")] = Path(
        "demo"
    ),
    device: DeviceOption = "auto",
) -> None:
    """Render a short scene with a drone and a bird, and run the shipped model on it."""
    from data_tools.demo_scene import FRAME_RATE, FRAMES, render_scene
    from motiondet.batch import process_video
    from motiondet.detections import DRONE
    from motiondet.detector import Detector
    from motiondet.outcomes import announce
    from motiondet.video.writer import VideoWriter

    detector = Detector(device=device)
    video = output / SCENE_NAME
    with replacing(video) as scratch, VideoWriter(scratch, FRAME_RATE) as writer:
        for frame, (image, _) in enumerate(with_progress(render_scene(), "Rendering", FRAMES)):
            writer.write(image, frame / FRAME_RATE)
    log("Detecting. The first run after an install also compiles the kernels, which lowers its FPS.")
    outcome = process_video(video, output, detector, annotate=True)
    complete = announce(outcome)
    found = any(track.label == DRONE for track in outcome.summary.main_tracks())
    if not (complete and found and outcome.paths):
        raise InputError(video, "the drone was not found, so this install is faulty")
    print(f"Watch {outcome.paths.annotated}; the boxes are in {outcome.paths.table}")
