"""The engine's descriptions of the networks' inputs, for a machine that cannot import the engine.

That needs Python 3.14 and river, so its files that need neither are loaded on their own.
"""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from custom_components.appliance_finder.engine.mains.network import inputs, traits
    from custom_components.appliance_finder.engine.mains.slow import inputs as slow_inputs
else:
    sys.modules["engine_mains"] = _package = ModuleType("engine_mains")
    _package.__path__ = [
        str(Path(__file__).parents[3] / "custom_components/appliance_finder/engine/mains")
    ]
    traits, inputs, slow_inputs = (
        import_module(f"engine_mains.{it}")
        for it in ("network.traits", "network.inputs", "slow.inputs")
    )

__all__ = ["inputs", "slow_inputs", "traits"]
