"""`motiondet bench`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from motiondet.commands.options import DeviceOption, JsonOption, ModelOption, YoloSizeOption
from motiondet.errors import InputError, UsageError
from motiondet.files import require_replaceable_text, write_json
from motiondet.terminal import counted

JOBS = ("decoding", "motiondet", "paper", "stock", "yolo", "yolo-native", "front-end", "opencv")


def bench(
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO...", help="Videos, or folders of them.")],
    against: Annotated[Path | None, typer.Option(metavar="YOLO.onnx", help="Also time this model.")] = None,
    yolo_size: YoloSizeOption = None,
    model: ModelOption = None,
    paper_model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="From `train --preset paper`; else it is untrained.")
    ] = None,
    device: DeviceOption = "auto",
    jobs: Annotated[str, typer.Option(metavar="NAME,...", help="Time only these.")] = ", ".join(JOBS),
    loop: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="Play each video N times.")] = 1,
    rounds: Annotated[int, typer.Option(min=1, metavar="N", help="Report the median of N rounds.")] = 3,
    seconds: Annotated[float, typer.Option(min=0.1, help="A slow job stops after this time.")] = 30,
    json_path: JsonOption = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.svg", help="Speed against accuracy.")] = None,
) -> None:
    """Time the detector against bare decoding, YOLO, the paper's method and stock parts."""
    from av import FFmpegError

    from benchmarks.jobs import jobs_for, looped
    from benchmarks.speed import measure
    from benchmarks.speed_report import PLOT_MARK, draw_rows, print_rows, ratios_of
    from benchmarks.workloads import Task
    from data_tools.labelled_videos import labelled_videos, videos_among
    from motiondet.classify.devices import resolve_device
    from motiondet.cores import usable_cores
    from motiondet.video.reader import require_video

    require_replaceable_text(json_path, ".json", '"rounds"')
    require_replaceable_text(plot, ".svg", PLOT_MARK)
    names = [name.strip() for name in jobs.split(",")]
    if odd := [name for name in names if name not in JOBS]:
        raise UsageError(f"the jobs are {', '.join(JOBS)}, not {odd[0]!r}")
    played, used = {video: video for video in videos_among(videos)}, resolve_device(device)
    with TemporaryDirectory() as scratch:
        for place, video in enumerate(played):  # a bad file fails now, not after the others have been timed
            require_video(video)
            try:
                played[video] = looped(video, loop, Path(scratch, f"{place}.mp4")) if loop > 1 else video
            except (FFmpegError, ValueError) as error:
                raise InputError(video, "it cannot be looped without encoding it anew") from error
        truths = labelled_videos(videos, 0, (), required=False)
        chosen = jobs_for(
            names,
            Path(scratch),
            device=used,
            model=model,
            paper_model=paper_model,
            yolo=against,
            yolo_size=yolo_size,
        )
        task = Task(list(played.values()), seconds, profile=True)
        rows = measure(chosen, task, rounds, {played[video]: labels for video, labels in truths.items()})
    facts = [counted(len(played), "video"), counted(usable_cores(), "core"), counted(rounds, "round")]
    print_rows("{}, {}, median of {}".format(*facts), rows)
    if json_path:
        record = {"rounds": rounds, "loop": loop, "cores": usable_cores(), "videos": list(map(str, played))}
        write_json(json_path, record | {"jobs": rows, "ratios": ratios_of(rows)})
    if plot:
        draw_rows(rows, plot)
