"""A short scene in which a quadcopter and a bird cross the sky above a line of trees."""

import numpy as np

from data_tools.simulate import airframes, animals
from data_tools.simulate.backdrops import TREES, generated
from data_tools.simulate.camera import Camera
from data_tools.simulate.looks import look_of
from data_tools.simulate.mesh import Material
from data_tools.simulate.scene import Actor, Scene
from data_tools.simulate.sprites import Paint, Pose
from motiondet.detections import BIRD, DRONE

SIZE = (960, 540)
FRAMES = 180
DARK = Paint(np.full((len(Material), 3), 70.0), sun=np.array([0.3, -0.3, 0.3]), shade=0.5)


def demo_scene(frames: int = FRAMES) -> Scene:
    random, camera = np.random.default_rng(3), Camera()
    times = np.arange(frames) / camera.frame_rate
    drone = [
        Pose(140 + 105 * t, 230 - 60 * np.sin(0.9 * t), 44, 0.3 + 0.2 * t, 0.1, 0.15 * np.sin(1.3 * t), 0.25)
        for t in times
    ]
    bird = [Pose(880 - 125 * t, 85 + 14 * np.sin(1.7 * t), 32, np.pi - 0.6, 0, 0, 0.45) for t in times]
    actors = [
        Actor(DRONE, look_of(airframes.multirotor(random, arms=4), DARK, random), drone),
        Actor(BIRD, look_of(animals.bird(random), DARK, random), bird),
    ]
    return Scene(frames, generated(random, TREES, SIZE), actors, camera)
