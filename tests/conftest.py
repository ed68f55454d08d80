import pytest

from custom_components.appliance_finder.models import load_models
from finder_lab.recordings import data_folder


@pytest.fixture(scope="session")
def models():
    return load_models()


@pytest.fixture(scope="session")
def data():
    """The folder of real recordings."""
    folder = data_folder()
    if not folder.is_dir():
        pytest.skip(f"no recordings at {folder}; set APPLIANCE_FINDER_DATA")
    return folder


def pytest_collection_modifyitems(items):
    """Start the tests that mostly wait first, so that other workers can go on meanwhile."""
    items.sort(key=lambda item: not item.get_closest_marker("process"))
