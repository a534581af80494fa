"""From tracks to alerts: one for each drone, though its track may break."""

from dataclasses import dataclass
from itertools import count

from motiondet.detections import Detection, FrameResult

LINGER_SECONDS = 3.0  # so long after its track is lost, a drone may turn up under another
REACH_SIZES, REACH_SIZES_PER_SECOND = 1.0, 8.0  # how far from there, in the drone's own sizes
MIN_SIZE_PX = 20


@dataclass(eq=False)
class Alert:
    number: int
    first_time: float
    last_time: float
    last: Detection
    best_score: float
    tracks: set[int | None]
    kind: str | None

    def could_be(self, row: Detection, time: float) -> bool:
        last = self.last
        across, down = row.x + row.w / 2 - last.x - last.w / 2, row.y + row.h / 2 - last.y - last.h / 2
        if time == self.last_time:  # both are in view, so only a piece of it can be the same drone
            return abs(across) < max(last.w, row.w) / 2 and abs(down) < max(last.h, row.h) / 2
        sizes = REACH_SIZES + REACH_SIZES_PER_SECOND * (time - self.last_time)
        return abs(complex(across, down)) < sizes * max(last.w, last.h, MIN_SIZE_PX)


class Alerts:
    """An alert starts when a track passes the threshold, and lasts while that track does."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._open: list[Alert] = []

    def update(self, result: FrameResult) -> tuple[list[Alert], list[Alert]]:
        """The alerts that start with this frame, and those that end."""
        time, started = result.time, []
        owners = {track: alert for alert in self._open for track in alert.tracks}
        for row in result.candidates.drones if owners else ():
            if alert := owners.get(row.track):
                alert.last, alert.last_time, alert.best_score = row, time, max(alert.best_score, row.score)
        for row in result.detections.drones:
            if row.track in owners:
                continue
            if alert := next((alert for alert in self._open if alert.could_be(row, time)), None):
                alert.tracks.add(row.track)
                alert.last, alert.last_time = row, time
            else:
                kind = result.kinds.get(row.track or 0)
                started.append(Alert(next(self._numbers), time, time, row, row.score, {row.track}, kind))
                self._open.append(started[-1])
        ended = [alert for alert in self._open if time - alert.last_time > LINGER_SECONDS]
        self._open = [alert for alert in self._open if alert not in ended]
        return started, ended

    def end_all(self) -> list[Alert]:
        ended, self._open = self._open, []
        return ended
