"""The network in torch. Only training and CUDA inference import this."""

import torch
from torch import nn

from motiondet.classify.architectures import Architecture
from motiondet.classify.crops import MOTION_RECIPE
from motiondet.classify.model_file import Model

# Added to a crop's contrast before dividing by it, so that a blank crop's noise stays small.
CONTRAST_FLOOR_LEVELS = 2.0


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
    """Crops in gray levels, (n, 3, 32, 32), to logits."""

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

    def forward(self, crops: torch.Tensor) -> torch.Tensor:
        levels = crops.float()
        inputs = _normalize_motion(levels) if self.recipe == MOTION_RECIPE else levels / 127.5 - 1
        return self.classifier(self.features(inputs).mean((2, 3)))


def _normalize_motion(levels: torch.Tensor) -> torch.Tensor:
    """The object, its difference from the background, and its earlier self, each at unit contrast."""
    now, background, earlier = levels.split(1, dim=1)
    brightness = now.mean((2, 3), keepdim=True)
    planes = torch.cat([now - brightness, now - background, earlier - brightness], dim=1)
    return planes / (planes.square().mean((2, 3), keepdim=True).sqrt() + CONTRAST_FLOOR_LEVELS)


def with_softmax(network: MobileNetV2) -> nn.Module:
    """The network as it is run: crops to probabilities."""
    return nn.Sequential(network, nn.Softmax(dim=1)).eval()


def network_of(model: Model) -> MobileNetV2:
    network = MobileNetV2(model.architecture, model.recipe, len(model.classes))
    network.load_state_dict({name: torch.from_numpy(array) for name, array in model.weights.items()})
    return network
