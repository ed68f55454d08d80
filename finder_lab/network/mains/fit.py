"""Trains the three networks, on a GPU if there is one. Run it again to resume.

On a machine with only numpy and PyTorch: python -m finder_lab.network.mains.fit PREPARED MODELS
"""

import sys
from dataclasses import replace
from pathlib import Path

from . import HELD_OUT_HOME, HELD_OUT_WEIGHTS, follower, kinds, slow
from .lesson import train
from .library import Library

# The network that names the kinds ends with these many steps in which it sees every home.
LAST_STEPS = 2000


def fit(prepared: Path, models: Path) -> None:
    """Carry on from the weights in a folder of models, or from nothing where there are none."""
    library = Library.load(prepared)
    unseen = library.without(HELD_OUT_HOME)
    last = replace(kinds.LESSON, steps=LAST_STEPS, learning_rate=0.0006, sharpness=1.0)
    for stage, (lesson, homes, start, out) in enumerate(
        (
            (follower.LESSON, unseen, None, None),
            (kinds.LESSON, unseen, HELD_OUT_WEIGHTS, HELD_OUT_WEIGHTS),
            (slow.LESSON, unseen, None, None),
            (last, library, HELD_OUT_WEIGHTS, None),
        )
    ):
        shipped = models / f"{lesson.name}.npz"
        train(lesson, homes, start or shipped, prepared / f"stage_{stage}.pt", out or shipped)


if __name__ == "__main__":
    fit(Path(sys.argv[1]), Path(sys.argv[2]))
