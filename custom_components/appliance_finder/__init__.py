"""Finds a home's appliances from its smart-plug and mains power sensors."""

import sys

# The command line imports the engine from this package too, where there is no Home Assistant.
if "homeassistant" in sys.modules:
    from .setup import (
        CONFIG_SCHEMA,
        async_remove_entry,
        async_setup,
        async_setup_entry,
        async_unload_entry,
    )

    __all__ = [
        "CONFIG_SCHEMA",
        "async_remove_entry",
        "async_setup",
        "async_setup_entry",
        "async_unload_entry",
    ]
