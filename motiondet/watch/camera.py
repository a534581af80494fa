"""One camera: a thread that receives, and never waits for the one that decodes and detects."""

import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import NamedTuple

import av

from motiondet.detector import Detector
from motiondet.video.pictures import Orientation, frame_of
from motiondet.watch.addresses import Source
from motiondet.watch.announcer import Announcer
from motiondet.watch.connection import Connection, reason_of
from motiondet.watch.media import MediaStore
from motiondet.watch.recorder import Recorder

DETECT_WITHIN_SECONDS = 1.0  # an older frame is only decoded, since later ones build on it
DECODE_WITHIN_SECONDS = 2.0  # past this, nothing is, until a fresh keyframe
BLIND_SECONDS = 12.0  # without a picture, for whatever cause, a camera is down
FIRST_RETRY_SECONDS, MAX_RETRY_SECONDS = 0.5, 15.0
STEADY_SECONDS = 3.0  # a connection that lasted so long starts the back-off anew


class Arrival(NamedTuple):
    packet: av.Packet
    time: float  # monotonic seconds


class Ending(NamedTuple):
    reason: str | None  # None if nothing went wrong
    final: bool


class Camera:
    def __init__(
        self, source: Source, detector: Detector, announcer: Announcer, store: MediaStore, threads: int
    ) -> None:
        self.source, self.announcer = source, announcer
        self._detector, self._store, self._threads = detector, store, threads
        self._inbox: SimpleQueue[Connection | Arrival | Ending] = SimpleQueue()
        self._stop = Event()
        self._viewing: _Viewing | None = None
        self._receiver = Thread(target=self._receive, name=f"{source.name} receiving", daemon=True)
        self._worker = Thread(target=self._work, name=f"{source.name} detecting")
        self.problem: str | None = None  # why it ended early

    def start(self) -> None:
        self._receiver.start()
        self._worker.start()

    @property
    def running(self) -> bool:
        return self._worker.is_alive()

    def stop(self) -> None:
        """The receiver may be stuck in a read, so the worker does not wait to hear from it."""
        self._stop.set()
        self._inbox.put(Ending(None, final=True))

    def join(self) -> None:
        self._worker.join()

    def _receive(self) -> None:
        pause, is_file = FIRST_RETRY_SECONDS, isinstance(self.source.address, Path)
        while not self._stop.is_set():
            reason, first, last = None if is_file else "the stream ended", 0.0, 0.0
            try:
                self._inbox.put(connection := Connection(self.source, self._threads))
                for packet in connection.packets(self._stop):
                    last = time.monotonic()
                    first = first or last
                    self._inbox.put(Arrival(packet, last))
            except Exception as error:  # whatever a camera provokes, it is tried again
                reason = reason_of(error)
            self._inbox.put(Ending(reason, final=is_file))
            if is_file:
                return
            pause = FIRST_RETRY_SECONDS if last - first > STEADY_SECONDS else pause
            self._stop.wait(pause)
            pause = min(2 * pause, MAX_RETRY_SECONDS)

    def _work(self) -> None:
        try:
            self._take_messages()
        except Exception as error:
            self.problem = reason_of(error)
            self._stop.set()  # or the inbox would grow for ever
            raise

    def _take_messages(self) -> None:
        self._seen = time.monotonic()
        while True:
            with suppress(Empty):
                message = self._inbox.get(timeout=0.5)
                if isinstance(message, Connection):
                    self._viewing = _Viewing(message, self._detector, self.announcer, self._store)
                elif isinstance(message, Arrival):
                    self._take(message)
                else:
                    self._end(message)
                    if message.final:
                        return
            if time.monotonic() - self._seen > BLIND_SECONDS:
                self.announcer.down("no picture comes")

    def _take(self, arrival: Arrival) -> None:
        assert self._viewing is not None
        try:
            if self._viewing.take(arrival):
                self._seen = time.monotonic()
        except Exception as error:  # one odd picture must not end the watch
            self.announcer.down(reason_of(error))
            self._detector.reset()

    def _end(self, ending: Ending) -> None:
        viewing, self._viewing = self._viewing, None
        if viewing:
            viewing.finish()
        self.announcer.end_alerts()
        if self._stop.is_set():  # the receiver may still be reading, so its connection stays open
            return
        if viewing:
            viewing.connection.close()
        if ending.reason:
            self.problem = ending.reason if ending.final else None
            self.announcer.down(ending.reason)


class _Viewing:
    """The work on one connection's packets."""

    def __init__(
        self, connection: Connection, detector: Detector, announcer: Announcer, store: MediaStore
    ) -> None:
        self.connection, self._detector, self._announcer = connection, detector, announcer
        self._codec = connection.stream.codec_context
        self._recorder = Recorder(connection.stream, store)
        self._orientation: Orientation | None = None
        self._skipping = False
        detector.reset()

    def take(self, arrival: Arrival) -> bool:
        """Whether it gave a picture, or was dropped only for want of time."""
        packet, age = arrival.packet, time.monotonic() - arrival.time
        self._recorder.add(packet, arrival.time)
        if self._skipping and packet.is_keyframe and age <= DECODE_WITHIN_SECONDS:
            self._codec.flush_buffers()
            self._skipping = False
        self._skipping |= age > DECODE_WITHIN_SECONDS
        if self._skipping:
            self._announcer.dropped_frames += 1
            return True
        return self._decode(packet, arrival.time, late=age > DETECT_WITHIN_SECONDS)

    def finish(self) -> None:
        self._decode(None, time.monotonic(), late=False)
        self._recorder.finish()

    def _decode(self, packet: av.Packet | None, arrived: float, *, late: bool) -> bool:
        try:
            pictures = self._codec.decode(packet)
        except av.FFmpegError:  # as before a stream's first keyframe
            return False
        for picture in pictures:
            self._announcer.up()
            if late:
                self._announcer.dropped_frames += 1
                continue
            self._orientation = self._orientation or Orientation.of(picture)
            frame = frame_of(picture, self._orientation, self._announcer.frames, arrived)
            self._announcer.hear(frame, self._detector.step(frame), self._recorder)
        return bool(pictures)
