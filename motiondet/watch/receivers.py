"""Where events go. Each receiver has a queue and a thread, so that none holds up detection or another."""

import json
import os
import sys
import time
from base64 import b64encode
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from threading import Condition, Thread
from typing import Any
from urllib.parse import SplitResult, quote, unquote

from motiondet.errors import UsageError
from motiondet.terminal import counted, log
from motiondet.watch.addresses import login_of

MOST_WAITING = 10_000
SEND_SECONDS, SNAPSHOT_SECONDS = 5.0, 0.5
FIRST_RETRY_SECONDS, MAX_RETRY_SECONDS = 0.5, 30.0
DEFAULT_TOPIC = "motiondet"

Send = Callable[[bytes], None]  # raises OSError if the event should be tried again


class Outbox:
    def __init__(self, name: str, send: Send) -> None:
        self._name, self._send = name, send
        self._waiting: deque[tuple[bytes, Future[None] | None]] = deque(maxlen=MOST_WAITING)
        self._changed = Condition()
        self._unsent = 0
        Thread(target=self._deliver, name=name, daemon=True).start()

    def put(self, event: dict[str, Any], after: Future[None] | None = None) -> None:
        """The event waits a moment for `after`, the saving of the file that it names."""
        with self._changed:
            self._waiting.append((json.dumps(event).encode(), after))
            self._unsent += 1
            self._changed.notify_all()

    def close(self, deadline: float) -> None:
        with self._changed:
            if not self._changed.wait_for(lambda: not self._unsent, deadline - time.monotonic()):
                log(f"warning: {self._name} did not get {counted(self._unsent, 'event')}")

    def _deliver(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                if lost := self._unsent - len(self._waiting):
                    log(f"warning: {self._name} missed {counted(lost, 'event')}")
                    self._unsent -= lost
                message, after = self._waiting.popleft()
            wait([after] if after else [], SNAPSHOT_SECONDS)
            self._send_until_taken(message)
            with self._changed:
                self._unsent -= 1
                self._changed.notify_all()

    def _send_until_taken(self, message: bytes) -> None:
        pause = FIRST_RETRY_SECONDS
        while True:
            try:
                return self._send(message)
            except (OSError, HTTPException) as error:
                if pause == FIRST_RETRY_SECONDS:
                    cause = getattr(error, "strerror", None) or type(error).__name__
                    log(f"warning: {self._name} takes no events ({cause}); they wait, and are tried again")
            time.sleep(pause)
            pause = min(2 * pause, MAX_RETRY_SECONDS)


def to_standard_output(message: bytes) -> None:
    """Unbuffered, since a thread that is stuck holding the buffer would keep Python from exiting."""
    os.write(sys.stdout.fileno(), message + b"\n")


def webhook(url: SplitResult) -> Send:
    headers = {"Content-Type": "application/json"}
    if login := login_of(url):
        headers["Authorization"] = f"Basic {b64encode(':'.join(login).encode()).decode()}"
    kind = HTTPSConnection if url.scheme == "https" else HTTPConnection  # these follow no redirect
    target = quote((url.path or "/") + (url.query and f"?{url.query}"), safe="%/?&=:+,;")

    def send(message: bytes) -> None:
        with closing(kind(url.netloc.rpartition("@")[2], timeout=SEND_SECONDS)) as connection:
            connection.request("POST", target, message, headers)
            status = connection.getresponse().status
        if status >= 500 or status in (408, 429):
            raise OSError(0, f"status {status}")
        if status >= 300:  # it would refuse this one for ever, and hold up the rest
            log(f"warning: the webhook at {url.hostname} refused an event with status {status}")

    return send


def mqtt(url: SplitResult) -> Send:
    from paho.mqtt.client import Client
    from paho.mqtt.enums import CallbackAPIVersion

    topic = unquote(url.path.strip("/")) or DEFAULT_TOPIC
    if "+" in topic or "#" in topic or url.fragment:
        raise UsageError("an MQTT topic to publish to has no + or #")
    client = Client(CallbackAPIVersion.VERSION2)
    if login := login_of(url):
        client.username_pw_set(*login)
    if secure := url.scheme == "mqtts":
        client.tls_set()
    answer = ["not connected"]
    client.on_connect = lambda _client, _data, _flags, reason, _properties: answer.__setitem__(0, str(reason))
    client.reconnect_delay_set(1, int(MAX_RETRY_SECONDS))
    client.connect_async(url.hostname or "", url.port or (8883 if secure else 1883))
    client.loop_start()

    def send(message: bytes) -> None:
        deadline = time.monotonic() + SEND_SECONDS
        while not client.is_connected():
            if time.monotonic() > deadline:
                raise OSError(0, "not connected" if answer[0] == "Success" else answer[0])
            time.sleep(0.05)
        # From here on the client resends it by itself, across reconnections.
        receipt = client.publish(topic, message, qos=1)
        if not receipt.rc:
            receipt.wait_for_publish(SEND_SECONDS)

    return send
