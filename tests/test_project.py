"""The files that describe the integration agree with its code, and with each other."""

import ast
import json
import re
import sys
import tomllib
from pathlib import Path

import yaml

from custom_components.appliance_finder.engine import EventType, Fault, Unseen

ROOT = Path(__file__).parents[1]
INTEGRATION = ROOT / "custom_components" / "appliance_finder"


def read(name):
    return yaml.safe_load((INTEGRATION / name).read_text(encoding="utf-8"))


def placeholders(tree, path=()):
    if isinstance(tree, str):
        return {path: set(re.findall(r"\{(\w+)\}", tree))}
    return {k: v for key, it in tree.items() for k, v in placeholders(it, (*path, key)).items()}


def test_german_has_the_same_keys_and_placeholders_as_english():
    assert placeholders(read("translations/de.json")) == placeholders(read("translations/en.json"))


def test_everything_that_is_shown_has_words(models):
    english, kinds = read("translations/en.json"), models.table.kinds
    assert english["selector"]["kind"]["options"].keys() == kinds.keys()
    assert english["entity"]["sensor"]["plugged_in"]["state"].keys() == kinds.keys() - {"unknown"}
    assert {f"family_{kind.family}" for kind in kinds.values()} <= english["common"].keys()
    assert set(Fault) <= english["issues"].keys()
    assert set(Unseen) == english["config_subentries"]["appliance"]["error"].keys()
    assert set(EventType) <= english["triggers"].keys()
    source = "".join(path.read_text() for path in (INTEGRATION / "engine").rglob("*.py"))
    assert set(re.findall(r'CommandError\("(\w+)"', source)) <= english["exceptions"].keys()


def test_actions_triggers_and_conditions_have_words_and_icons(models):
    english, icons = read("translations/en.json"), read("icons.json")
    for section in ("services", "triggers", "conditions"):
        described = read(f"{section}.yaml")
        assert described.keys() == english[section].keys() == icons[section].keys()
        for name, description in described.items():
            fields = (description or {}).get("fields", {})
            assert fields.keys() == english[section][name].get("fields", {}).keys()
    options = read("services.yaml")["change_kind"]["fields"]["kind"]["selector"]["select"][
        "options"
    ]
    assert set(options) == models.table.kinds.keys()


def test_the_manifest_matches_the_package():
    manifest = json.loads((INTEGRATION / "manifest.json").read_text())
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert manifest["version"] == project["version"]
    assert set(manifest["requirements"]) <= set(project["dependencies"])
    assert list(manifest) == ["domain", "name", *sorted(manifest.keys() - {"domain", "name"})]


def test_the_engine_imports_only_numpy_and_river_and_reads_no_clock_or_file():
    imported = set()
    for path in (INTEGRATION / "engine").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    assert imported - sys.stdlib_module_names == {"numpy", "river"}
    assert not imported & {"time", "os", "pathlib", "pickle", "socket", "logging"}


def test_the_integration_uses_only_the_engines_public_names():
    for path in set(INTEGRATION.rglob("*.py")) - set((INTEGRATION / "engine").rglob("*.py")):
        assert not re.search(r"from \.+engine\.|engine\.(_|state\b)", path.read_text()), path


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings}


def test_every_link_in_the_manual_leads_somewhere():
    broken = []
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")):
        links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
        for path, anchor in links:
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
    assert broken == []
