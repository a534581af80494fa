"""The stream of a container that is decoded, be it a file's or a camera's."""

from pathlib import Path

import av
from av.container import InputContainer

from motiondet.errors import InputError
from motiondet.frame import MAX_PIXELS

FILE_ONLY = {"protocol_whitelist": "file"}  # keeps a playlist from reaching the network
TEXT_ART_CODECS = {"ansi", "bintext", "xbin", "idf"}  # FFmpeg renders text files as video through these


def video_stream(container: InputContainer, name: Path | str, threads: int) -> av.VideoStream:
    cover_art = av.stream.Disposition.attached_pic
    streams = [stream for stream in container.streams.video if not stream.disposition & cover_art]
    if not streams:
        raise InputError(name, "not a video: it has no video stream")
    stream, codec = streams[0], streams[0].codec_context
    if codec is None:
        raise InputError(name, "there is no decoder for its video codec")
    if codec.name in TEXT_ART_CODECS:
        raise InputError(name, "not a video: it holds text or raw data")
    images = container.format.name == "image2" or container.format.name.endswith("_pipe")
    if images and isinstance(name, Path) and name.suffix.lower() not in (".mjpeg", ".mjpg"):
        raise InputError(name, "not a video: it is a still image")
    if codec.width * codec.height > MAX_PIXELS:
        size = f"{codec.width}x{codec.height}"
        raise InputError(name, f"frames of {size} are over the limit of {MAX_PIXELS:,} pixels")
    codec.thread_type, codec.thread_count = "AUTO", threads
    codec.options = {"max_pixels": str(MAX_PIXELS)}
    return stream
