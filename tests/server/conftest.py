import pytest

from tests.server.mirror import serving


@pytest.fixture
def mirror():
    with serving() as server:
        yield server
