"""A small generated lab: cameras in a ring, and a drone with its cross."""

import numpy as np

from motiondet.space.camera import CalibratedCamera

CROSS_MM = np.array([(160, 0, 0), (0, -40, 0), (-20, 0, 0), (0, 80, 0)], float)


def ring(count=4, size=(640, 360), distortion=(0, 0, 0, 0, 0)):
    cameras = []
    for number in range(count):
        turn = 2 * np.pi * number / count
        position = np.array([5 * np.cos(turn), 5 * np.sin(turn), 0.5])
        ahead = (0, 0, 1.5) - position
        ahead /= np.linalg.norm(ahead)
        right = np.cross(ahead, (0, 0, 1)) / np.linalg.norm(ahead[:2])
        rotation = np.array([right, np.cross(ahead, right), ahead])
        matrix = np.array([(0.7 * size[0], 0, size[0] / 2), (0, 0.7 * size[0], size[1] / 2), (0, 0, 1)])
        pose = rotation, -rotation @ position
        cameras.append(CalibratedCamera(f"cam{number + 1}", *pose, matrix, size, np.array(distortion, float)))
    return cameras


def write_drone(path, cross=CROSS_MM):
    pairs = [(one, other) for one in range(4) for other in range(one + 1, 4)]
    lines = [f"{'ABCD'[a]}{'ABCD'[b]} = {np.linalg.norm(cross[a] - cross[b])}" for a, b in pairs]
    path.write_text("\n".join([*lines, "x = [-200, 200]", "y = [-200, 200]", "z = [-150, 50]"]))
    return path
