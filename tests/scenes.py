"""Small generated pictures and videos."""

from fractions import Fraction

import av
import numpy as np

from classifier.crop_set import CropSet
from data_tools.demo_scene import demo_scene
from motiondet.detections import Detections
from motiondet.evaluate.figures import figures_of
from motiondet.evaluate.scoring import ScoredVideo
from motiondet.evaluate.tally import tally
from motiondet.frame import Frame
from motiondet.presets import DEFAULT
from motiondet.proposer import Proposer
from motiondet.video.writer import VideoWriter


def sky(frames, shape=(120, 160), noise=1.5, seed=0):
    """(frames, height, width) gray levels as floats: a gradient with sensor noise."""
    gradient = np.linspace(110, 170, shape[0])[:, None] + np.linspace(0, 10, shape[1])
    return gradient + np.random.default_rng(seed).normal(0, noise, (frames, *shape))


def with_square(images, corners, side=8, level=30):
    """Draw a square at each frame's (x, y), or none where that is None."""
    for image, corner in zip(images, corners, strict=True):
        if corner is not None:
            image[corner[1] : corner[1] + side, corner[0] : corner[0] + side] = level
    return images


def as_bytes(images):
    return np.rint(images).clip(0, 255).astype(np.uint8)


def proposals_of(images, preset=DEFAULT):
    proposer = Proposer(preset)
    return [proposer.update(Frame.from_image(as_bytes(image), n, n / 25)) for n, image in enumerate(images)]


def write_video(path, images, *, codec="libx264", pixels="yuv420p", milliseconds=None, degrees=0, **options):
    """Gray images at 25 FPS, or at the given times."""
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, 25)
        stream.codec_context.height, stream.codec_context.width = images[0].shape
        stream.codec_context.pix_fmt = pixels
        if milliseconds:
            stream.codec_context.time_base = Fraction(1, 1000)
        if degrees:
            stream.set_display_rotation(degrees)
        for index, image in enumerate(images):
            picture = av.VideoFrame.from_ndarray(as_bytes(image)[..., None].repeat(3, 2), format="rgb24")
            picture.pts = milliseconds[index] if milliseconds else index
            picture.time_base = Fraction(1, 1000 if milliseconds else 25)
            container.mux(stream.encode(picture))
        container.mux(stream.encode(None))
    return path


def write_labelled_scene(path, frames):
    lines = []
    with VideoWriter(path, 30) as writer:
        for frame, (image, truth, _) in enumerate(demo_scene(frames).shots()):
            writer.write(image, frame / 30)
            boxes = " ".join(f"{row.x} {row.y} {row.w} {row.h} {row.label}" for row in truth)
            lines.append(f"{frame} {len(truth)} {boxes}\n")
    path.with_suffix(".txt").write_text("".join(lines))
    return path


def score(truth, found, frames=100, frame_rate=None):
    """The figures for one video's drones."""
    counted = tally(truth.drones, found.drones, found.drones, Detections.none(), 0.5)
    return figures_of([ScoredVideo(counted, frames, frames, frame_rate, [], [])])


def random_crop_set(labels, recipe="motion", drone_classes=()):
    """One recording, with a crop a frame and no tight boxes."""
    count = len(labels)
    crops = np.random.default_rng(0).integers(0, 256, (count, 3, 32, 32), np.uint8)
    fits, names = np.full((count, 4), np.nan, np.float32), np.array(["clip"] * count)
    return CropSet(recipe, crops, np.array(labels), fits, names, names, np.arange(count), drone_classes)
