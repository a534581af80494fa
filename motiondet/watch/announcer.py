"""One camera's events, with their snapshots and clips."""

from collections.abc import Sequence
from concurrent.futures import Future
from datetime import UTC, datetime
from functools import partial
from typing import Any

import cv2
import numpy as np

from motiondet.detections import FrameResult
from motiondet.frame import Frame
from motiondet.results.annotation import draw_box
from motiondet.watch.alerts import Alert, Alerts
from motiondet.watch.media import MediaStore
from motiondet.watch.receivers import Outbox
from motiondet.watch.recorder import Recorder


class Announcer:
    def __init__(self, camera: str, outboxes: Sequence[Outbox], store: MediaStore) -> None:
        self._camera, self._outboxes, self._store = camera, outboxes, store
        self._alerts = Alerts()
        self._up: bool | None = None
        self.frames = self.dropped_frames = 0

    def up(self) -> None:
        if not self._up:
            self._up = True
            self._tell("camera_up")

    def down(self, reason: str) -> None:
        self.end_alerts()
        if self._up is not False:
            self._up = False
            self._tell("camera_down", reason=reason)

    def hear(self, frame: Frame, result: FrameResult, recorder: Recorder) -> None:
        self.frames += 1
        started, ended = self._alerts.update(result)
        for alert in ended:
            self._end(alert)
        if not started:
            return
        stem = f"{self._camera}/{datetime.now(UTC):%Y%m%dT%H%M%S}Z_{started[0].number}"
        saved = self._store.save(f"{stem}.jpg", partial(_snapshot, frame, result))
        names = {"snapshot": saved and f"{stem}.jpg", "clip": recorder.record(stem, frame.time)}
        files = {key: str(self._store.folder / name) if name else None for key, name in names.items()}
        for alert in started:
            self._tell("drone_start", saved, **_facts(alert), **files)

    def end_alerts(self) -> None:
        for alert in self._alerts.end_all():
            self._end(alert)

    def _end(self, alert: Alert) -> None:
        self._tell("drone_end", **_facts(alert), seconds=round(alert.last_time - alert.first_time, 2))

    def _tell(self, name: str, after: Future[None] | None = None, **facts: Any) -> None:
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        event = {"event": name, "camera": self._camera, "time": now, **facts}
        for outbox in self._outboxes:
            outbox.put(event | {"dropped_frames": self.dropped_frames}, after)


def _facts(alert: Alert) -> dict[str, Any]:
    box = {side: getattr(alert.last, side) for side in "xywh"}
    return {"track": alert.number, "score": alert.best_score, "kind": alert.kind, **box}


def _snapshot(frame: Frame, result: FrameResult) -> bytes:
    image = np.array(frame.bgr())
    for box in result.detections.drones.boxes:
        draw_box(image, box)
    return cv2.imencode(".jpg", image)[1].tobytes()
