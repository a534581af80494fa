"""A whole watch, from the first connection until a signal or the end of its files."""

import gc
import signal
import time
import warnings
from collections.abc import Sequence
from pathlib import Path

import av
import numpy as np

from motiondet.cores import usable_cores
from motiondet.detector import Detector
from motiondet.errors import UsageError
from motiondet.loading import load_detector
from motiondet.settings import CameraSettings
from motiondet.terminal import counted, log
from motiondet.video.pictures import Orientation, frame_of
from motiondet.video.reader import require_video
from motiondet.watch.addresses import Source
from motiondet.watch.announcer import Announcer
from motiondet.watch.camera import Camera
from motiondet.watch.media import MediaStore
from motiondet.watch.receivers import Outbox, Send

REPORT_SECONDS, FAREWELL_SECONDS = 60.0, 3.0
MOST_THREADS = 4  # each one delays a picture by a frame


def run_watch(
    sources: Sequence[Source],
    settings: Sequence[CameraSettings],
    receivers: dict[str, Send],
    folder: Path,
    quota_bytes: int,
) -> bool:
    """Whether every file among the sources could be read to its end."""
    detectors = [_detector_for(source, settings) for source in sources]
    store = MediaStore(folder, quota_bytes)
    outboxes = [Outbox(name, send) for name, send in receivers.items()]
    threads = min(max(usable_cores() // len(sources), 1), MOST_THREADS)
    cameras = [
        Camera(source, detector, Announcer(source.name, outboxes, store), store, threads)
        for source, detector in zip(sources, detectors, strict=True)
    ]
    gc.freeze()  # so that collections are short, and can be frequent: a closed stream's garbage is large
    gc.set_threshold(700)
    warnings.filterwarnings("ignore", "The demuxer did not use")  # one set of options serves every protocol
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda caught, _: signals.append(caught))
    for camera in cameras:
        camera.start()
    log(f"watching {', '.join(source.name for source in sources)}; Ctrl-C ends it")
    _wait(cameras, signals)
    for camera in cameras:
        camera.stop()
    for camera in cameras:
        camera.join()
        log(_tally(camera))
    store.close()
    deadline = time.monotonic() + FAREWELL_SECONDS
    for outbox in outboxes:
        outbox.close(deadline)
    return not any(camera.problem for camera in cameras)


def _detector_for(source: Source, settings: Sequence[CameraSettings]) -> Detector:
    names = [Path("/", source.name)]
    if isinstance(source.address, Path):
        names.append(source.address)
        require_video(source.address)  # a file will not mend, so it fails now
    fitting = [camera for camera in settings if any(map(camera.fits, names))]
    if not fitting:
        raise UsageError(f"the `videos` of no settings file fit the camera {source.name}")
    detector = load_detector(**fitting[0].options)
    if not isinstance(detector, Detector):
        raise UsageError("alerts need tracks, which a YOLO model does not give")
    _warm_up(detector)
    return detector


def _warm_up(detector: Detector) -> None:
    """Load the kernels now, while no frame waits: a square crosses a scene that shakes at times."""
    scene = np.random.default_rng(0).integers(90, 200, (26, 34), np.uint8).repeat(8, 0).repeat(8, 1)
    for step in range(60):
        shake = 3 * (step > 40) * (step % 2)
        image = scene[shake : shake + 192, :256].copy()
        image[90:102, 3 * step : 3 * step + 12] = 10
        picture = av.VideoFrame.from_ndarray(image, format="gray").reformat(format="yuv420p")
        detector.step(frame_of(picture, Orientation(), step, 0.0))


def _wait(cameras: Sequence[Camera], signals: list[int]) -> None:
    reported, due = [0] * len(cameras), time.monotonic() + REPORT_SECONDS
    while not signals and any(camera.running for camera in cameras):
        time.sleep(0.1)
        if time.monotonic() > due:
            due += REPORT_SECONDS
            for place, camera in enumerate(cameras):
                if camera.announcer.dropped_frames > reported[place]:
                    reported[place] = camera.announcer.dropped_frames
                    log(f"warning: too busy; {_tally(camera)}")


def _tally(camera: Camera) -> str:
    seen = camera.announcer
    return f"{camera.source.name}: {counted(seen.frames, 'frame')} examined, {seen.dropped_frames:,} dropped"
