"""Writes a replay as one page that needs nothing else, with the panel's own components."""

import base64
import hashlib
import json
import re
from pathlib import Path

from custom_components.appliance_finder.engine import MINUTE_S, Role, encode
from custom_components.appliance_finder.models import FOLDER

from .replay import Replayed

_BUNDLE = FOLDER.with_name("frontend") / "appliance-finder.js"
# Two-minute means of a month.
_POINTS = 31 * 720
# The policy lets the page run its own script and load nothing at all.
_PAGE = """<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline';
 script-src 'sha256-{digest}'">
<title>Appliance Finder</title>
<link rel="icon" href="data:,">
</head>
<body style="margin: 0">
<noscript>This report needs JavaScript.</noscript>
<appliance-finder-report><script type="application/json">{data}</script></appliance-finder-report>
<script type="module">{script}</script>
</body>
</html>
"""


def write_report(result: Replayed, source: str, path: Path, currency: str = "") -> None:
    """Write the report on a download that is called `source`."""
    totals = {
        "start": result.start,
        "end": result.start + (result.minutes - 1) * MINUTE_S,
        "total_kwh": result.total_kwh,
        "always_on_kwh": result.always_on_kwh,
        "other_kwh": result.other_kwh,
        "appliances_kwh": {it.key: it.energy_kwh for it in result.appliances},
        "costs": {key: it.whole for key, it in result.spent.items()},
    }
    report = {"source": source, "overview": encode(result.engine.overview()), "totals": totals}
    report["currency"] = currency
    if (engine := result.engine).home.with_role(Role.MAINS):
        month = engine.timeline(0, engine.now, _POINTS)
        report["month"] = {"timeline": encode(month), "lessons": encode(engine.lessons())}
    # Inside a script element, only "<" can begin something that HTML acts on.
    data = json.dumps(report, separators=(",", ":")).replace("<", "\\u003c")
    script = re.sub(r"<(?=/script|!--)", r"\\x3c", _BUNDLE.read_text(encoding="utf-8"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = _PAGE.format(digest=digest, data=data, script=script)
    path.write_text(page, encoding="utf-8", newline="")
