"""What the network is to learn from one batch."""

import torch

BOX_WEIGHT = 1.0
MIN_SIDE_SHARE = 0.08  # of a crop; keeps the error of a thin box from swamping the rest


def class_targets(logits: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    """Among several right answers the network keeps its own leaning, so it learns only what is known."""
    return logits.detach().masked_fill(~allowed, -torch.inf).softmax(dim=1)


def box_loss(fits: torch.Tensor, true_fits: torch.Tensor) -> torch.Tensor:
    """Errors as shares of the true sides, as IoU counts them. A row of NaN adds nothing."""
    known = ~true_fits[:, :1].isnan()
    true_fits = true_fits.nan_to_num()
    errors = (fits - true_fits).abs() / (true_fits[:, 2:].repeat(1, 2) + MIN_SIDE_SHARE)
    return BOX_WEIGHT * (errors * known).mean()
