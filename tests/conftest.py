import gc
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from sampling_lab import course, notation
from sampling_lab.guide.route import lessons
from sampling_lab.lectures.offered import offered
from sampling_lab.lectures.start import start_data

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # As in the app's own processes.


def pytest_collection_finish():
    gc.freeze()  # The libraries and the tests need never be searched for garbage.


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's files that lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the third-party files in ../shared, which are not part of the project")
    return folder


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty course folder, which the app then uses."""

    def forget():
        for cached in (course.file, course.current, notation.current, lessons, offered, start_data):
            cached.cache_clear()

    monkeypatch.setenv(course.FOLDER_VARIABLE, str(tmp_path))
    forget()
    yield tmp_path
    forget()
