"""MobileNetV2 (Sandler et al., 2018) for 32x32 crops, as tables."""

from typing import NamedTuple


class Stage(NamedTuple):
    expansion: int
    channels: int
    blocks: int
    stride: int  # of the first block


class Architecture(NamedTuple):
    stem_channels: int
    stem_stride: int
    stages: tuple[Stage, ...]
    head_channels: int
    box_head: bool = False


SLIM = Architecture(
    stem_channels=24,
    stem_stride=2,
    stages=(Stage(1, 16, 1, 1), Stage(4, 32, 3, 2), Stage(4, 64, 3, 2)),
    head_channels=192,
    box_head=True,
)

# The full network, with stride 1 in the stem and in the 24-channel stage.
PAPER = Architecture(
    stem_channels=32,
    stem_stride=1,
    stages=(
        Stage(1, 16, 1, 1),
        Stage(6, 24, 2, 1),
        Stage(6, 32, 3, 2),
        Stage(6, 64, 4, 2),
        Stage(6, 96, 3, 1),
        Stage(6, 160, 3, 2),
        Stage(6, 320, 1, 1),
    ),
    head_channels=1280,
)
