"""Home Assistant sets up no entry without a flow, though this one is written straight to disk."""

from homeassistant.config_entries import ConfigFlow

from .script import DOMAIN


class DemoHomeFlow(ConfigFlow, domain=DOMAIN):
    """Has no steps."""
