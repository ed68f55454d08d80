"""The engine's descriptions of the networks' inputs, for a machine that cannot import the engine.

That needs Python 3.14 and river, so its two files that need neither are loaded on their own.
"""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from custom_components.appliance_finder.engine.mains.network import inputs
    from custom_components.appliance_finder.engine.mains.slow import inputs as slow_inputs
else:
    _MAINS = Path(__file__).parents[3] / "custom_components/appliance_finder/engine/mains"

    def _load(folder):
        spec = spec_from_file_location(f"{folder}_inputs", _MAINS / folder / "inputs.py")
        sys.modules[spec.name] = module = module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    inputs, slow_inputs = _load("network"), _load("slow")

__all__ = ["inputs", "slow_inputs"]
