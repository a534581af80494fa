"""Objects over a backdrop, through a camera: pictures with their exact labels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from data_tools.simulate.camera import Camera, Sensor
from data_tools.simulate.looks import Look
from data_tools.simulate.sprites import Mask, Pose, blurred, mask_of, paste
from motiondet.detections import Detection

MAX_SMEAR_PX = 100


class Actor(NamedTuple):
    label: str
    look: Look
    poses: Sequence[Pose]  # one for each frame
    clearness: float = 1.0  # under 1 in haze; over 1 where heat saturates the sensor
    lens_px: float | None = None  # its own blur, if not the camera's


class Shot(NamedTuple):
    image: np.ndarray  # BGR
    rows: list[Detection]  # a track is an actor's place in the scene, from 1
    masks: list[Mask]  # one for each row


@dataclass(frozen=True)
class Scene:
    frames: int
    backdrop: Iterable[np.ndarray]
    actors: Sequence[Actor]  # later ones are in front
    camera: Camera
    seed: int = 0
    nearest_in_front: bool = False  # in each frame the largest, whatever their order

    def shots(self) -> Iterator[Shot]:
        camera = self.camera
        sensor = Sensor(camera, self.frames, np.random.default_rng(self.seed))
        for frame, backdrop in zip(range(self.frames), self.backdrop, strict=False):
            image, rows, masks = sensor.shaken(backdrop, frame), [], []
            cast = list(enumerate(self.actors, start=1))
            if self.nearest_in_front:
                cast.sort(key=lambda entry: entry[1].poses[frame].span_px)
            for track, actor in cast:
                pose = actor.poses[frame]
                x, y = np.add(pose[:2], sensor.offsets[frame])
                if min(x, y, image.shape[1] - x, image.shape[0] - y) < -pose.span_px:
                    continue
                sprite = actor.look(pose._replace(x=x, y=y), frame / camera.frame_rate)
                if mask := mask_of(sprite, image.shape):
                    rows.append(
                        Detection(
                            frame, track, actor.label, 1.0, mask.left, mask.top, *mask.covered.shape[::-1]
                        )
                    )
                    masks.append(mask)
                smear = np.subtract(pose[:2], actor.poses[max(frame - 1, 0)][:2]) * camera.shutter_share
                smear = smear.clip(-MAX_SMEAR_PX, MAX_SMEAR_PX)
                paste(
                    image,
                    blurred(sprite, camera.lens_px if actor.lens_px is None else actor.lens_px, smear),
                    actor.clearness,
                )
            yield Shot(sensor.exposed(image, frame), rows, masks)
