"""The engine's description of the network's inputs, for a machine that cannot import the engine.

That needs Python 3.14 and river, so its one file that needs neither is loaded on its own.
"""

from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from custom_components.appliance_finder.engine.mains.known import inputs
else:
    _ENGINE = Path(__file__).parents[2] / "custom_components" / "appliance_finder" / "engine"
    _spec = spec_from_file_location("inputs", _ENGINE / "mains" / "known" / "inputs.py")
    inputs = module_from_spec(_spec)
    _spec.loader.exec_module(inputs)

__all__ = ["inputs"]
