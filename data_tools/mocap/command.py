"""`motiondet mocap-label`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from motiondet.commands.options import (
    CamerasOption,
    DistortionOption,
    FpsOption,
    MarkerRateOption,
    TimeOffsetOption,
)
from motiondet.errors import InputError, UsageError
from motiondet.files import new_folder
from motiondet.terminal import counted, log, warn, with_progress

if TYPE_CHECKING:
    from motiondet.labels.video_labels import Labels


def mocap_label(
    markers: Annotated[Path, typer.Argument(metavar="MARKERS", help="C3D, Nexus CSV or flat CSV.")],
    cameras: CamerasOption,
    drone_files: Annotated[
        list[Path],
        typer.Option("--drone", metavar="FILE.toml", help="A drone's cross and box; repeat for more."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new or empty folder.")],
    videos: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="The cameras' videos, to name the labels after.")
    ] = None,
    overlay: Annotated[bool, typer.Option("--overlay", help="Also draw the labels on --videos.")] = False,
    distortion: DistortionOption = None,
    fps: FpsOption = None,
    marker_rate: MarkerRateOption = None,
    time_offset: TimeOffsetOption = 0.0,
) -> None:
    """Make each camera's drone labels from motion-capture markers."""
    import numpy as np

    from data_tools.export.coco import write_coco_file
    from data_tools.export.job import Video
    from data_tools.labelled_videos import videos_among
    from data_tools.mocap.boxes import labels_in
    from data_tools.mocap.flight import read_flight
    from motiondet.labels.shelf import VideoShelf
    from motiondet.space.camera import frame_rate_of, match_names, with_distortion
    from motiondet.space.camera_files import read_cameras

    if overlay and not videos:
        raise UsageError("--overlay needs --videos")
    rig = with_distortion(read_cameras(cameras), distortion)
    files, shelf = videos_among(videos) if videos else [], VideoShelf(videos or [])
    named = match_names(rig, [file.stem for file in files]) or {camera.name: camera for camera in rig}
    frame_rate = fps or frame_rate_of(
        [shelf.frame_rate_of(name) or camera.frame_rate for name, camera in named.items()]
    )
    drones, poses = read_flight(markers, drone_files, marker_rate, time_offset, frame_rate)
    with new_folder(output) as scratch:
        for name, camera in named.items():
            labels, video = labels_in(camera, drones, poses), shelf.path_of(name)
            if video:
                if shelf.size_of(name) != camera.size:
                    raise InputError(
                        video, "its camera is calibrated for {}x{}, another size".format(*camera.size)
                    )
                length, covered = shelf.length_of(name), len(poses[0].known)
                if abs(length - covered) > frame_rate:
                    warn([f"{video} has {length:,} frames, the markers {covered:,}; see --marker-rate"])
                labels = labels.between(0, length)
            write_coco_file(Video(name, labels, video), scratch / f"{name}.coco.json")
            if overlay and video:
                _write_overlay(video, labels, scratch)
            frames = counted(len(labels.labelled_frames), "labelled frame")
            print(f"{output / name}.coco.json: {len(labels.boxes):,} boxes in {frames}")
    if unknown := int((~np.all([own.known for own in poses], axis=0)).sum()):
        log(f"left unlabelled, for want of a pose: {counted(unknown, 'frame')}")


def _write_overlay(video: Path, labels: "Labels", folder: Path) -> None:
    from motiondet.results.annotation import draw_box
    from motiondet.results.layout import Layout
    from motiondet.video.reader import VideoReader
    from motiondet.video.writer import VideoWriter

    rows_of = labels.boxes.rows_by_frame()
    with (
        VideoReader(video) as reader,
        VideoWriter(
            folder / Layout(video.stem).annotated, reader.frame_rate, reader.pixel_aspect, quick=True
        ) as writer,
    ):
        for frame in with_progress(reader, video.name, reader.stated_frames):
            image, shown = frame.bgr(), labels.boxes[rows_of.get(frame.index, slice(0))]
            for track, box in zip(shown.tracks, shown.boxes, strict=True):
                draw_box(image, box, text=f"#{track}")
            writer.write(image, frame.time)
