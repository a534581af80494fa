"""Which jobs a benchmark holds, and the files that they need."""

from collections.abc import Collection, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import av

from benchmarks import workloads
from benchmarks.speed import Job
from motiondet.loading import load_detector
from motiondet.terminal import log
from motiondet.video.streams import FILE_ONLY


def jobs_for(
    names: Collection[str],
    scratch: Path,
    *,
    device: str,
    model: Path | None,
    paper_model: Path | None,
    yolo: Path | None,
    yolo_size: str | None,
) -> dict[str, Job]:
    def detector(title: str, trained: bool = True, **options: Any) -> Job:
        settings = load_detector(device=device, **options).describe()["settings"]
        return Job(title.format(**settings), partial(workloads.motiondet, device=device, **options), trained)

    makers = {
        "decoding": lambda: Job("bare decoding", workloads.decoding),
        "motiondet": lambda: detector("motiondet", model=model),
        "paper": lambda: detector(
            "paper preset", bool(paper_model), model=paper_model or _untrained_paper(scratch), preset="paper"
        ),
        "stock": lambda: Job("stock pipeline", partial(workloads.stock_pipeline, device=device)),
        "yolo": lambda: detector("YOLO at {size}", model=yolo, yolo_size=yolo_size),
        "yolo-native": lambda: detector("YOLO at native size", model=yolo, yolo_size="native"),
        "front-end": lambda: Job("motiondet's front end", workloads.front_end),
        "opencv": lambda: Job("OpenCV's front end", workloads.opencv_front_end),
    }
    left_out = dict(_impossible(paper_model, yolo))
    for name in left_out.keys() & names:
        if left_out[name]:
            log(f"warning: the job {name} is left out: {left_out[name]}")
    return {name: make() for name, make in makers.items() if name in names and name not in left_out}


def _impossible(paper_model: Path | None, yolo: Path | None) -> Iterator[tuple[str, str]]:
    if not yolo:
        yield from (("yolo", ""), ("yolo-native", ""))
    else:
        from motiondet.yolo.network import YoloNetwork

        if YoloNetwork(yolo, "cpu").fixed_shape:
            yield "yolo-native", f"{yolo} was exported for one size only"
    if not find_spec("torch"):
        yield "stock", 'it needs the extra "train"'
    if not paper_model and not find_spec("onnxscript"):
        yield "paper", 'it needs --paper-model, or the extra "train"'


def _untrained_paper(folder: Path) -> Path:
    from classifier.export import onnx_graph
    from motiondet.classify.architectures import PAPER
    from motiondet.classify.crops import RGB_RECIPE
    from motiondet.classify.model_file import Model, save_model
    from motiondet.classify.network import MobileNetV2
    from motiondet.detections import BACKGROUND, BIRD, DRONE

    classes = (DRONE, BIRD, BACKGROUND)
    network = MobileNetV2(PAPER, RGB_RECIPE, len(classes))
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    model = Model(PAPER, RGB_RECIPE, classes, (DRONE,), 0.5, weights, onnx_graph(network), {})
    save_model(model, path := folder / "paper.model")
    return path


def looped(video: Path, times: int, target: Path) -> Path:
    """A copy that plays `times` over, with no new encoding."""
    with av.open(target, "w", format="mp4") as sink:
        offset = end = 0
        for turn in range(times):
            with av.open(video, options=FILE_ONLY) as source:
                if not turn:
                    stream = sink.add_stream_from_template(source.streams.video[0], opaque=True)
                for packet in source.demux(video=0):
                    if packet.dts is not None and packet.pts is not None:
                        packet.pts, packet.dts = packet.pts + offset, packet.dts + offset
                        end, packet.stream = max(end, packet.pts + (packet.duration or 1)), stream
                        sink.mux(packet)
            offset = end
    return target
