"""`motiondet bench`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from motiondet.commands.options import DeviceOption, JsonOption, ModelOption, PresetOption, YoloSizeOption
from motiondet.files import require_replaceable_text, write_json
from motiondet.terminal import counted, print_table

DECODING, DETECTOR, FRONT_END, OPENCV = "bare decoding", "whole detector", "front end", "OpenCV front end"
YOLO = "YOLO"
RATIOS = ((DETECTOR, DECODING), (DETECTOR, YOLO), (FRONT_END, OPENCV))


def bench(
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO...", help="Videos to time.")],
    against: Annotated[Path | None, typer.Option(metavar="YOLO.onnx", help="Also time this model.")] = None,
    yolo_size: YoloSizeOption = None,
    model: ModelOption = None,
    preset: PresetOption = "default",
    device: DeviceOption = "auto",
    rounds: Annotated[int, typer.Option(min=1, metavar="N", help="Report the median of N rounds.")] = 3,
    json_path: JsonOption = None,
) -> None:
    """Time the detector against bare decoding and YOLO, and its front end against OpenCV's."""
    from benchmarks import workloads
    from benchmarks.speed import Workload, measure
    from motiondet.classify.devices import resolve_device
    from motiondet.cores import usable_cores
    from motiondet.video.reader import VideoReader

    require_replaceable_text(json_path, ".json", '"rounds"')
    for video in videos:  # a bad file fails now, not after the others have been timed
        with VideoReader(video) as reader:
            next(iter(reader))
    used = resolve_device(device)
    jobs: dict[str, Workload] = {
        DETECTOR: partial(workloads.whole_detector, model=model, preset=preset, device=used),
        DECODING: workloads.decoding,
        FRONT_END: partial(workloads.front_end, preset=preset),
        OPENCV: workloads.opencv_front_end,
    }
    note = ""
    if against:
        from motiondet.yolo.detector import YoloDetector

        settings = YoloDetector(against, size=yolo_size, device=used).describe()["settings"]
        note = f"; YOLO at {settings['size']} on {settings['runtime']}"
        jobs[YOLO] = partial(workloads.whole_detector, model=against, yolo_size=yolo_size, device=used)
    record: dict[str, Any] = {"cores": usable_cores(), "device": used, "rounds": rounds, "videos": {}}
    for video in videos:
        speeds = measure(jobs, video, rounds)
        print_table(
            f"{video}: {counted(speeds[DECODING].frames, 'frame')}, {counted(usable_cores(), 'core')}, "
            f"network on {used}, median of {counted(rounds, 'round')}{note}",
            ["Job", "FPS", "Slowest", "Fastest", "Peak MB"],
            [
                [name, *map(round, (speed.fps, *speed.fps_range)), speed.peak_megabytes]
                for name, speed in speeds.items()
            ],
        )
        ratios = {
            f"{ours} / {other}": speeds[ours].fps / speeds[other].fps
            for ours, other in RATIOS
            if other in jobs
        }
        print("\n".join(f"{name}: {ratio:.2f}x" for name, ratio in ratios.items()))
        rows = {name: speed._asdict() for name, speed in speeds.items()}
        record["videos"][str(video)] = {"jobs": rows, "ratios": ratios}
    if json_path:
        write_json(json_path, record)
