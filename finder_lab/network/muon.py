"""The optimiser for the matrices of both networks of the mains."""

import torch
from torch import Tensor
from torch.nn import functional


class Muon:
    """Momentum whose update to each matrix is made orthogonal (Jordan and others, 2024).

    Matrices of one shape are treated together, which matters when they are many and small.
    """

    def __init__(self, matrices: list[Tensor]) -> None:
        shapes = sorted({matrix.shape for matrix in matrices})
        self._groups = [[m for m in matrices if m.shape == shape] for shape in shapes]
        self._momenta = [torch.zeros_like(torch.stack(group).detach()) for group in self._groups]

    def step(self, rate: float) -> None:
        """Apply the gradients."""
        with torch.no_grad():
            for group, momentum in zip(self._groups, self._momenta, strict=True):
                gradient = torch.stack([matrix.grad for matrix in group])
                x = gradient.lerp(momentum.lerp_(gradient, 0.05), 0.95)
                x = x.bfloat16() if x.is_cuda else x
                tall = x.shape[1] > x.shape[2]
                x = functional.normalize(x.mT if tall else x, dim=(1, 2))
                # A Newton-Schulz iteration that drives every singular value towards one.
                for _ in range(5):
                    gram = x @ x.mT
                    polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
                    x = torch.baddbmm(x, polynomial, x, beta=3.4445)
                for matrix, update in zip(group, x.mT if tall else x, strict=True):
                    matrix.mul_(1 - rate * 0.05).sub_(
                        update, alpha=rate * 0.2 * max(x.shape[1:]) ** 0.5
                    )
