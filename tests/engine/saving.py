import json
from dataclasses import asdict

from custom_components.appliance_finder.engine import Saved


def through_json(saved):
    return Saved(**json.loads(json.dumps(asdict(saved))))
