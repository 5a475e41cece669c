"""--store-query, on tables that profdiff did not make, in both kinds of database."""

import contextlib
import sqlite3

import pytest
import tool
from profiles import STEADY, causes, write_runs

QUERY = "SELECT host AS run, frames AS stack, cost AS value FROM stacks WHERE version = {version}"


@pytest.fixture
def fill(store, request):
    """Makes the table from rows of (version, host, second, frames, cost)."""

    def fill_table(rows):
        if store.place.startswith("clickhouse"):
            server = request.getfixturevalue("server")
            server.sql(f"CREATE DATABASE {store.database}")
            columns = "version String, host String, second UInt32, frames String, cost Int64"
            server.sql(f"CREATE TABLE {store.database}.stacks ({columns}) ENGINE = Memory")
            server.sql(f"INSERT INTO {store.database}.stacks VALUES " + ", ".join(
                "(" + ", ".join("'" + "".join(f"\\x{byte:02x}" for byte in field.encode()) + "'"
                                if isinstance(field, str) else str(field) for field in row) + ")" for row in rows))
        else:
            with contextlib.closing(sqlite3.connect(store.place)) as database, database:
                database.execute("CREATE TABLE stacks (version TEXT, host TEXT, second INT, frames TEXT, cost INT)")
                database.executemany("INSERT INTO stacks VALUES (?, ?, ?, ?, ?)", rows)

    return fill_table


def test_a_table_gives_the_verdict_of_the_files(store, fill, write):
    sides = [write_runs(write, f"v{cost}", {**STEADY, "main;parse": cost}) for cost in (2000, 2500)]
    lines = [(side.name, run.name, *line.split()) for side in sides for run in side.iterdir() for line in run.open()]
    # Each cost is in two rows, for the database to add up.
    fill([(side, run, 0, stack, part) for side, run, stack, cost in lines for part in (5, int(cost) - 5)])
    document = store.ask("diff", "store:version=v2000", "store:version=v2500", "--store-query", QUERY + ";\n")
    assert document == tool.ask("diff", *sides)
    assert causes(document) == [("regressed", "parse")]


def test_values_stay_text(store, fill):
    texts = ["it's", "\\", "' OR '1'='1", "\\' OR 1=1 --", "{version}", "né"]
    fill([(text, "web", 0, "main;f", 2**index) for index, text in enumerate(texts)])
    assert [store.total(f"store:version={text}", "--store-query", QUERY + " -- {version}") for text in texts] == [
        2**index for index in range(len(texts))
    ]
    inside_quotes = QUERY.replace("= {version}", "LIKE '%{version}%'")
    assert "--store-query" in store.refusal("top", "store:version= OR 1=1 --", "--store-query", inside_quotes)


def test_times_are_seconds_and_line_ends_stay_in_their_frame(store, fill):
    fill([("v", "web", 1772323199, "main;old", 1), ("v", "web", 1772323200, "main;a 9\nb", 2)])
    query = QUERY + " AND second >= {since} AND host != '{2}'"
    document = store.ask("top", "store:version=v,since=2026-03-01", "--store-query", query)
    assert tool.figures(document, "self") == {"a 9 b": 2, "main": 0}


def test_mistakes(store, fill):
    fill([("v", f"web-{host}", 0, "main;f", 1) for host in range(3)])
    mistakes = [
        ("store:", QUERY, "no value for {version}"),
        ("store:version=v,host=web-1", QUERY, "has no {host}"),
        ("store:version=v,version=w", QUERY, "two values"),
        ("store:version=v", QUERY.replace("{version}", "'{version}'"), "without quotes"),
        ("store:version=w", QUERY, "gives no rows"),
        ("store:version=v", QUERY.replace("AS stack", "AS other"), "stack"),
        ("store:version=v", QUERY.replace("cost AS", "nullIf(cost, 1) AS"), "NULL"),
        ("store:version=v", QUERY.replace("cost AS", "host AS"), "--store-query"),
        ("store:version=v", QUERY.replace("cost AS", "1e30 AS"), "below 2^64"),
        ("store:", "DROP TABLE stacks", "--store-query"),
    ]
    for selector, query, message in mistakes:
        assert message in store.refusal("top", selector, "--store-query", query), query
    assert "more than 2 runs" in store.refusal("top", "store:version=v", "--store-query", QUERY, "--store-runs", "2")
    assert store.total("store:version=v", "--store-query", QUERY, "--store-runs", "3") == 3


@pytest.mark.needs("clickhouse-server")
def test_a_stack_may_be_an_array(server, clickhouse):
    server.sql(f"CREATE DATABASE {clickhouse.database}")
    query = "SELECT (number % 2, 'web') AS run, ['main', 'f'] AS stack, number AS value FROM system.numbers LIMIT 5"
    document = clickhouse.ask("top", "store:", "--store-query", query)
    assert (document["runs"], tool.figures(document)) == (2, {"f": (10, 10), "main": (0, 10)})
    document = clickhouse.ask("top", "store:", "--store-query", query.replace("'f'", "'hash<[u8; 32]>'"))
    assert set(tool.figures(document)) == {"main", "hash<[u8: 32]>"}
