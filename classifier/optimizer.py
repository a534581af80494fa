"""The default recipe's optimizer."""

from collections.abc import Iterable
from typing import Any

import torch

WEIGHT_DECAY = 0.05


class MuonWithAdamW(torch.optim.AdamW):
    """Muon for the 1x1 convolutions, which it teaches in far fewer steps, and AdamW for the rest."""

    def __init__(self, weights: Iterable[torch.nn.Parameter], rate: float) -> None:
        weights = list(weights)
        self._pointwise = [tensor for tensor in weights if tensor.shape[2:] == (1, 1)]
        others = [tensor for tensor in weights if tensor.shape[2:] != (1, 1)]
        super().__init__(others, rate, weight_decay=WEIGHT_DECAY, fused=True)
        self._matrices = [tensor.detach()[:, :, 0, 0] for tensor in self._pointwise]  # views; Muon takes 2D
        self._muon = torch.optim.Muon(self._matrices, rate, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw")

    def step(self) -> None:  # type: ignore[override]
        for matrix, tensor in zip(self._matrices, self._pointwise, strict=True):
            assert tensor.grad is not None
            matrix.grad, tensor.grad = tensor.grad[:, :, 0, 0], None
        self._muon.param_groups[0]["lr"] = self.param_groups[0]["lr"]
        self._muon.step()
        super().step()

    def state_dict(self) -> dict[str, Any]:
        return {"adamw": super().state_dict(), "muon": self._muon.state_dict()}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        super().load_state_dict(state_dict["adamw"])
        self._muon.load_state_dict(state_dict["muon"])
