"""Whether a track turns harder than a manned aircraft can.

A straight course tells nothing, since drones fly straight too.
"""

from math import hypot

LEG_SECONDS = 0.66
MANNED_ACCELERATION = 1.0  # of its own size, a second squared: 1 g for an aircraft of 10 m
JITTER_PX = 1.0
MEMORY_LEGS = 8

Box = list[float]


class Course:
    def __init__(self) -> None:
        self._waypoints: list[tuple[float, Box]] = []
        self._swerves, self._legs = 0.0, 1.0  # one swerve alone may be a jolt of the camera

    @property
    def swerving(self) -> float:
        """The share of its recent legs that no manned aircraft could fly, 0 to 1."""
        return self._swerves / self._legs

    def break_off(self) -> None:
        """Later boxes cannot be compared with those so far."""
        self._waypoints.clear()

    def add(self, seconds: float, box: Box) -> None:
        if self._waypoints and seconds - self._waypoints[-1][0] < LEG_SECONDS:
            return
        self._waypoints = [*self._waypoints[-2:], (seconds, box)]
        if len(self._waypoints) == 3:
            keep = 1 - 1 / MEMORY_LEGS
            self._swerves, self._legs = keep * self._swerves + self._swerved(), keep * self._legs + 1

    def _swerved(self) -> bool:
        (start, first), (middle, second), (end, third) = self._waypoints
        share = (middle - start) / (end - start)
        offsets = [b - (a + share * (c - a)) for a, b, c in zip(first, second, third, strict=True)]
        # Both edges must leave the straight line, which is not so when a box only grows or shrinks.
        across, down = (min(abs(a), abs(b)) * (a * b > 0) for a, b in (offsets[::2], offsets[1::2]))
        size = max(max(box[2] - box[0], box[3] - box[1]) for box in (first, second, third))
        possible_px = MANNED_ACCELERATION * size * (middle - start) * (end - middle) / 2
        return hypot(across, down) > possible_px + JITTER_PX
