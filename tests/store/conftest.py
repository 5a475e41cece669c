"""`store` is an empty store, once of each kind; `sqlite` and `clickhouse` are one of theirs."""

import uuid

import pytest
from clickhouse_server import PASSWORD, running_server
from stores import Store


@pytest.fixture(autouse=True)
def own_surroundings(tmp_path, monkeypatch):
    """No test sees the user's store, passwords or repository."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    for name in ("PROFDIFF_STORE", "CLICKHOUSE_USER", "CLICKHOUSE_PASSWORD"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("clickhouse")) as running:
        yield running


@pytest.fixture
def sqlite(tmp_path):
    return Store(str(tmp_path / "runs.db"))


@pytest.fixture
def clickhouse(server, own_surroundings, monkeypatch):
    monkeypatch.setenv("CLICKHOUSE_PASSWORD", PASSWORD)
    return Store(server.place(f"test_{uuid.uuid4().hex}"))


@pytest.fixture(params=["sqlite", pytest.param("clickhouse", marks=pytest.mark.needs("clickhouse-server"))])
def store(request):
    return request.getfixturevalue(request.param)
