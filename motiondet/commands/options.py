"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

DeviceOption = Annotated[
    Literal["auto", "cpu", "cuda"], typer.Option(help="auto takes CUDA if there is a GPU and torch.")
]
PresetOption = Annotated[
    Literal["default", "paper"], typer.Option(help="paper is the method of Seidaliyeva et al., 2020.")
]
TruthOffsetOption = Annotated[
    int, typer.Option(metavar="N", help="Add N to the labels' frame numbers to get the video's.")
]
ModelOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A model from `motiondet train`, if not the shipped one.")
]
JsonOption = Annotated[
    Path | None, typer.Option("--json", metavar="FILE", help="Also write the figures to this file.")
]
