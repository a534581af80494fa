"""URLs as users give them. A password may be in any part but the host, so no other part is ever shown."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import SplitResult, quote, unquote, urlsplit, urlunsplit

from motiondet.errors import UsageError

STREAM_SCHEMES = ("rtsp", "rtsps", "http", "https")
VARIABLE = re.compile(r"\$\{(\w+)\}")
NAMED = re.compile(r"(\w[\w.-]{0,63})=(.+)", re.DOTALL)


@dataclass(frozen=True)
class Source:
    name: str
    address: str | Path = field(repr=False)  # a URL, or a file


def parse_url(text: str, schemes: Collection[str], role: str) -> SplitResult:
    """`${NAME}` stands for an environment variable: the whole URL, or a part that is then percent-encoded."""

    def value(match: re.Match[str]) -> str:
        if match[1] not in os.environ:
            raise UsageError(f"the environment variable {match[1]} is not set")
        return os.environ[match[1]] if match[0] == text else quote(os.environ[match[1]], safe="")

    try:
        url = urlsplit(VARIABLE.sub(value, text).strip())
        # After a slash, an @ leaves it open whether the host stands before it or behind it.
        plain = url.hostname and url.port != 0 and "@" not in url.path + url.query + url.fragment
    except ValueError as error:
        if isinstance(error, UsageError):
            raise
        plain = False
    if not plain or url.scheme not in schemes:
        raise UsageError(
            f"{role} is not a URL of {', '.join(schemes)}. If its password has signs such as / # ? or @, "
            "put that in an environment variable, and write ${NAME} in its place"
        )
    login, at, host = url.netloc.rpartition("@")
    return url._replace(netloc=quote(login, safe="%:") + at + host)


def login_of(url: SplitResult) -> tuple[str, str] | None:
    return None if url.username is None else (unquote(url.username), unquote(url.password or ""))


def parse_sources(arguments: Sequence[str]) -> list[Source]:
    """Each is a URL or a file, after an optional `NAME=`. Else the host or the file gives the name."""
    sources: dict[str, Source] = {}
    for place, argument in enumerate(arguments, start=1):
        named = None if os.path.lexists(argument) else NAMED.fullmatch(argument)
        text = named[2] if named else argument
        address: str | Path
        if os.path.lexists(text) or not re.search(r"://|@|\$\{", text):
            address, stem = Path(text), Path(text).stem
        else:
            url = parse_url(text, STREAM_SCHEMES, f"camera {place}")
            address, stem = urlunsplit(url), url.hostname or ""
        name = stem = named[1] if named else re.sub(r"[^\w.-]|^\.", "_", stem)
        copies = 1
        while name.casefold() in sources:
            if named:
                raise UsageError(f"two cameras are named {name}")
            name = f"{stem}-{(copies := copies + 1)}"
        sources[name.casefold()] = Source(name, address)
    return list(sources.values())
