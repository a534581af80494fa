"""The network in torch. Only training and CUDA inference import this."""

from math import prod

import torch
from torch import nn

from motiondet.classify.architectures import Architecture
from motiondet.classify.crops import CROP_PX, MOTION_RECIPE
from motiondet.classify.model_file import Model

# Added to a crop's contrast before dividing by it, so that a blank crop's noise stays small.
CONTRAST_FLOOR_LEVELS = 2.0
BOX_GAIN = 0.03  # the head has thousands of inputs, so a plain step of the optimizer would overshoot
MAX_BOX_SHARE = 1.3  # of the crop, which may show only a part of an object


def _convolution(inputs: int, outputs: int, size: int, stride: int = 1, groups: int = 1) -> list[nn.Module]:
    return [
        nn.Conv2d(inputs, outputs, size, stride, padding=size // 2, groups=groups, bias=False),
        nn.BatchNorm2d(outputs),
    ]


class InvertedResidual(nn.Module):
    def __init__(self, inputs: int, outputs: int, expansion: int, stride: int) -> None:
        super().__init__()
        hidden = inputs * expansion
        expand = [*_convolution(inputs, hidden, 1), nn.ReLU6(inplace=True)] if expansion > 1 else []
        self.layers = nn.Sequential(
            *expand,
            *_convolution(hidden, hidden, 3, stride, groups=hidden),
            nn.ReLU6(inplace=True),
            *_convolution(hidden, outputs, 1),
        )
        self.residual = stride == 1 and inputs == outputs

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return features + self.layers(features) if self.residual else self.layers(features)


class MobileNetV2(nn.Module):
    """Crops in gray levels, (n, 3, 32, 32), to a logit for each class, then the box head's fit, if any."""

    def __init__(self, architecture: Architecture, recipe: str, classes: int) -> None:
        super().__init__()
        self.recipe = recipe
        channels = architecture.stem_channels
        layers = [*_convolution(3, channels, 3, architecture.stem_stride), nn.ReLU6(inplace=True)]
        for stage in architecture.stages:
            for block in range(stage.blocks):
                stride = stage.stride if block == 0 else 1
                layers.append(InvertedResidual(channels, stage.channels, stage.expansion, stride))
                channels = stage.channels
        layers += [*_convolution(channels, architecture.head_channels, 1), nn.ReLU6(inplace=True)]
        self.features = nn.Sequential(*layers)
        self.classifier = nn.Linear(architecture.head_channels, classes)
        self.box_head = None
        if architecture.box_head:
            cells = CROP_PX // architecture.stem_stride // prod(stage.stride for stage in architecture.stages)
            self.box_head = nn.Linear(architecture.head_channels * cells**2, 4)
            nn.init.zeros_(self.box_head.weight)

    def forward(self, crops: torch.Tensor) -> torch.Tensor:
        levels = crops.float()
        inputs = _normalize_motion(levels) if self.recipe == MOTION_RECIPE else levels / 127.5 - 1
        features = self.features(inputs)
        logits = self.classifier(features.mean((2, 3)))
        if self.box_head is None:
            return logits
        cells = features.permute(0, 2, 3, 1).flatten(1)  # as they lie in memory while training
        shifts, sides = (BOX_GAIN * self.box_head(cells).float()).split(2, dim=1)
        return torch.cat([logits, shifts, MAX_BOX_SHARE * sides.sigmoid()], dim=1)


def _normalize_motion(levels: torch.Tensor) -> torch.Tensor:
    """The object, its difference from the background, and its earlier self, each at unit contrast."""
    now, background, earlier = levels.split(1, dim=1)
    brightness = now.mean((2, 3), keepdim=True)
    planes = torch.cat([now - brightness, now - background, earlier - brightness], dim=1)
    return planes / (planes.square().mean((2, 3), keepdim=True).sqrt() + CONTRAST_FLOOR_LEVELS)


class WithSoftmax(nn.Module):
    """The network as it is run, with probabilities in place of logits."""

    def __init__(self, network: MobileNetV2) -> None:
        super().__init__()
        self.network = network
        self.eval()

    def forward(self, crops: torch.Tensor) -> torch.Tensor:
        answers, classes = self.network(crops), self.network.classifier.out_features
        probabilities = answers[:, :classes].softmax(dim=1)
        return torch.cat([probabilities, answers[:, classes:]], 1) if self.network.box_head else probabilities


def network_of(model: Model) -> MobileNetV2:
    network = MobileNetV2(model.architecture, model.recipe, len(model.classes))
    network.load_state_dict({name: torch.from_numpy(array) for name, array in model.weights.items()})
    return network
