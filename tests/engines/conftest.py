from contextlib import closing

import pytest

from odmiana.engines import open_engine


@pytest.fixture
def engine(target):
    """An empty index on each engine."""
    with closing(open_engine(target)) as engine:
        engine.create()
        yield engine
