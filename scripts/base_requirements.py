"""Prints what the installed Home Assistant needs to start with this integration."""

import json
from pathlib import Path

from homeassistant import bootstrap, components

own = Path(__file__).parents[1] / "custom_components" / "appliance_finder"
built_in = Path(components.__file__).parent
waiting = [own, *(built_in / name for name in (*bootstrap.DEFAULT_INTEGRATIONS, "logbook"))]
seen: set[Path] = set()
# No manifest lists these two, and Home Assistant does not start without them.
requirements = {"pyotp", "PyQRCode", "home-assistant-frontend"}
while waiting:
    if (folder := waiting.pop()) not in seen:
        seen.add(folder)
        manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
        listed = manifest.get("requirements", ())
        requirements.update(it for it in listed if not it.startswith("home-assistant-frontend"))
        for key in ("dependencies", "after_dependencies"):
            waiting += [built_in / name for name in manifest.get(key, ())]
print(*sorted(requirements), sep="\n")
