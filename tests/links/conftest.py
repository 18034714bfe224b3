import pytest

from tests.formats.conftest import samples, saved  # noqa: F401


@pytest.fixture
def inputs(data, monkeypatch):
    """Other tools' mapping files, in the working directory. Their README has the right results."""
    monkeypatch.chdir(folder := data / "inputs/mappings")
    return folder
