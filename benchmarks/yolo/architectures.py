"""The networks that `yolo-train` knows, as Ultralytics model descriptions."""

import re
from typing import Any

from motiondet.errors import UsageError

O_YOLOV3 = "o-yolov3"
# Ma et al., Laser & Optoelectronics Progress 2019, 56, 201006: (channels, residual blocks) of each stage.
O_YOLOV3_STEM_CHANNELS = 16
O_YOLOV3_STAGES = ((32, 1), (64, 2), (128, 8), (256, 8), (512, 4), (1024, 4))
O_YOLOV3_HEADS = 4  # on the last stages: grids of 80, 40, 20 and 10 at 640 px


def description_of(name: str) -> str | dict[str, Any]:
    """The name of a file that Ultralytics ships, or a whole description."""
    if name == O_YOLOV3:
        return _o_yolov3()
    if not re.fullmatch(r"yolov3|yolov[58][nsmlx]?", name):
        raise UsageError(
            f"the architecture is yolov3, {O_YOLOV3}, or yolov5 or yolov8 with n, s, m, l or x; not {name!r}"
        )
    return f"{name}n.yaml" if name in ("yolov5", "yolov8") else f"{name}.yaml"


def _o_yolov3() -> dict[str, Any]:
    layers: list[list[Any]] = []

    def add(module: str, *arguments: Any, source: int | list[int] = -1, repeats: int = 1) -> int:
        layers.append([source, repeats, module, list(arguments)])
        return len(layers) - 1

    add("Conv", O_YOLOV3_STEM_CHANNELS, 3, 1)
    stage_ends = []
    for channels, blocks in O_YOLOV3_STAGES:
        add("Conv", channels, 3, 2)
        stage_ends.append((add("Bottleneck", channels, True, 1, [1, 3], repeats=blocks), channels))
    backbone_layers = len(layers)

    # YOLOv3's neck, from the coarsest grid: five convolutions, then one to the head and one on upwards.
    heads: list[int] = []
    for stage_end, channels in stage_ends[: -O_YOLOV3_HEADS - 1 : -1]:
        if heads:
            add("Conv", channels // 2, 1, 1, source=-2)
            add("nn.Upsample", None, 2, "nearest")
            add("Concat", 1, source=[-1, stage_end])
        for _ in range(2):  # not as repeats, which would all expect the first one's input
            add("Bottleneck", channels, False, 1, [1, 3])
        add("Conv", channels // 2, 1, 1)
        heads.append(add("Conv", channels, 3, 1))
    add("Detect", "nc", source=heads[::-1])
    return {"nc": 1, "backbone": layers[:backbone_layers], "head": layers[backbone_layers:]}
