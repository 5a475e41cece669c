"""What only a server can do wrong, and passwords. A relay between profdiff and the real server spoils its answers."""

import contextlib
import http.client
import threading

import pytest
import tool
from clickhouse_server import PASSWORD, free_port
from profiles import STEADY, folded, write_runs
from stores import Store, make_certificate, serving

pytestmark = pytest.mark.needs("clickhouse-server")

LATE_ERROR = b"Code: 241, e.displayText() = DB::Exception: Memory limit exceeded\n"
OWN_QUERY = ["--store-query", "SELECT number % 2 AS run, concat('main;f', toString(number)) AS stack, 1 AS value"
             " FROM system.numbers LIMIT 300"]

# What tells each request from the others, and the options that lead to it.
REQUESTS = {
    "entries": (b"WHERE time >=", []),
    "rows": (b"WHERE locality", []),
    "sums": (b"sumForEach", ["--store-runs", "2"]),
    "own": (b"run_name", OWN_QUERY),
}


@pytest.fixture
def filled(clickhouse, write):
    """Its total is 300."""
    clickhouse.add(*(write(str(run), folded({f"main;f{run}_{i}": 1 for i in range(100)})) for run in range(3)))
    return clickhouse


@contextlib.contextmanager
def relayed(server, store, marker, spoil, tls=None):
    """The same store, but `spoil(request, answer)` replies to the requests that hold the marker."""

    def relay(request):
        body = request.body()
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
            connection.request("POST", request.path, body, {"Authorization": request.headers["Authorization"]})
            answer = connection.getresponse()
            if marker in body + request.path.encode():
                spoil(request, answer.read())
            else:
                request.reply(answer.read(), answer.status)

    with serving(relay, tls) as port:
        yield Store(f"clickhouse{'s' if tls else ''}://127.0.0.1:{port}/{store.database}")


@pytest.mark.parametrize("marker, options", REQUESTS.values(), ids=REQUESTS)
def test_no_cut_answer_passes_for_a_smaller_profile(server, filled, marker, options):
    """The answer has no length, so HTTP cannot tell. Among the cuts are those of the whole last row."""
    missing = 0
    with relayed(server, filled, marker, lambda request, answer: request.reply(answer[:-missing or None])) as store:
        assert store.total("store:", *options) == filled.total("store:", *options)
        for missing in [1, 2, 10, 11, 12, 18, 19, 20, 86, 87, 88, 200, 10**6]:
            assert "cut short" in store.refusal("top", "store:", "-j1", *options), missing


@pytest.mark.parametrize("marker, options", REQUESTS.values(), ids=REQUESTS)
@pytest.mark.parametrize(
    "spoil, message",
    [
        (lambda request, answer: request.reply(LATE_ERROR), "Memory limit exceeded"),
        (lambda request, answer: request.reply(answer[: len(answer) // 2] + LATE_ERROR), "Memory limit exceeded"),
        (lambda request, answer: request.reply(answer + LATE_ERROR), "Memory limit exceeded"),
        (lambda request, answer: request.reply(answer[:-1], Content_Length=len(answer)), "cut short"),
        (lambda request, answer: request.reply(LATE_ERROR, 500), "status 500: Code: 241"),
        (lambda request, answer: request.reply(b"<html>Please log in</html>"), "does not come from ClickHouse"),
        (lambda request, answer: request.reply(b"", 302, Location="/elsewhere"), "status 302"),
    ],
    ids=["first", "middle", "last", "length", "status", "page", "redirect"],
)
def test_spoiled_answers_are_errors(server, filled, marker, options, spoil, message):
    with relayed(server, filled, marker, spoil) as store:
        assert message in store.refusal("top", "store:", *options)


def test_a_long_history_takes_few_requests(server, clickhouse, write):
    for version in range(20):
        clickhouse.add(write_runs(write, str(version), STEADY), "--commit", f"{version:040x}")
    requests = []
    with relayed(server, clickhouse, b"", lambda request, answer: (requests.append(1), request.reply(answer))) as store:
        assert store.ask("history", "-j1")["steps"] == []
    assert len(requests) == 2 + 7  # the schema, the entries, and 100 runs in batches of 1, 2, 4 ... 64


def test_a_time_out_is_an_error(server, filled):
    is_over = threading.Event()

    def stall(request, answer):
        request.reply(answer[: len(answer) // 2])
        is_over.wait()

    with relayed(server, filled, b"WHERE locality", stall) as store:
        try:
            assert "within 1 s" in store.refusal("top", "store:", "--fetch-timeout", "1s")
        finally:
            is_over.set()


def test_the_servers_own_error_in_a_query(filled):
    query = "SELECT 1 AS run, 'f' AS stack, throwIf(number = 900000) AS value FROM system.numbers LIMIT 1000000"
    assert "Code: 395" in filled.refusal("top", "store:", "--store-query", query)


def test_a_user_whose_limits_cut_results_gets_an_error(filled):
    query = "SELECT 1 AS run, 'f' AS stack, 1 AS value FROM profdiff_v1_rows"
    for options in ([], ["--store-query", query]):
        assert "Code: 158" in filled.refusal("top", "store:", *options, env={"CLICKHOUSE_USER": "hasty"})


def test_lost_rows_are_an_error(server, filled):
    rows = f"{filled.database}.profdiff_v1_rows"
    server.sql(f"RENAME TABLE {rows} TO {rows}_all")
    server.sql(f"CREATE TABLE {rows} AS {rows}_all")
    last_sample = server.sql(f"SELECT max(position) - 1 FROM {rows}_all")
    server.sql(f"INSERT INTO {rows} SELECT * FROM {rows}_all WHERE position != {last_sample}")
    for options in ([], ["--store-runs", "2"]):
        assert "some stored rows are missing" in filled.refusal("top", "store:", *options)


def test_an_add_that_fails_half_way_shows_nothing_and_can_be_repeated(server, filled):
    def fail(request, _):
        request.reply(LATE_ERROR)

    with relayed(server, filled, b"INTO+profdiff_v1_rows", fail) as store:
        assert "Memory limit" in store.refusal("store", "add", "-", stdin=b"main;work 7\n")
    assert filled.total("store:") == 300
    filled.add_cost(7)
    assert filled.total("store:") == 307


def test_pruning_removes_the_rows_and_those_of_old_failures(server, filled):
    rows = f"{filled.database}.profdiff_v1_rows"
    server.sql(f"INSERT INTO {rows} VALUES (1, 1, 0, 'of 1970', [])")
    filled.run("store", "prune", "store:")
    assert server.sql(f"SELECT key FROM {rows}") == ""


def test_100000_profiles_come_as_100_runs(server, clickhouse):
    """The server copies each of 20 hosts' one run to 5,000 minutes. A host's costs grow with its number."""
    runs, rows = (f"{clickhouse.database}.profdiff_v1_{table}" for table in ("runs", "rows"))
    for host in range(1, 21):
        clickhouse.add("-", "--tag", f"host=web-{host}", "--tag", "fleet=1", "--at", "2026-03-01",
                       stdin=f"main;parse {3 * host}\nmain;render {host}\n".encode())
    parts = ",".join(server.sql(f"SELECT costs_part FROM {runs}").split())
    copies = "ARRAY JOIN arrayMap(n -> toUInt64(n + 1), range(4999)) AS n"
    server.sql(f"INSERT INTO {rows} SELECT locality + 60 * n, part + n, position, key, figures FROM {rows} {copies}"
               f" WHERE part IN ({parts})")
    server.sql(f"INSERT INTO {runs} SELECT id + n, run + n, class, time + 60 * n, batch + n, has_edits, costs_part + n,"
               " times_part, line_costs_part, line_times_part, commit_id, host, tags, name, format, facts"
               f" FROM {runs} {copies} WHERE costs_part IN ({parts})")
    for most in (100, 7):  # the second takes several queries for each run
        done = clickhouse.run("top", "store:fleet=1", "--store-runs", most)
        assert f"100000 stored runs are averaged into {most}," in done.err
    document = clickhouse.ask("top", "store:fleet=1", "--mean")
    assert document["runs"] == 100
    assert tool.figures(document, "self") == pytest.approx({"parse": 3 * 10.5, "render": 10.5, "main": 0})


def test_a_user_who_may_only_read(filled):
    reader = Store(filled.place.replace("//", "//reader@"))
    assert reader.total("store:") == reader.total("store:", *OWN_QUERY) == 300
    for command in (["add", "-"], ["prune", "store:"]):
        assert "readonly" in reader.run("store", *command, stdin=b"main 1\n", status=2).err
    assert filled.total("store:") == 300


def test_passwords_come_from_the_environment_or_netrc(filled, write, monkeypatch):
    monkeypatch.delenv("CLICKHOUSE_PASSWORD")
    assert "refuses the user or the password" in filled.refusal("top", "store:")
    write(".netrc", f'machine 127.0.0.1 login reader password "{PASSWORD}"\n')
    assert filled.total("store:") == 300
    message = filled.refusal("top", "store:", env={"CLICKHOUSE_PASSWORD": "wrong-secret"})
    assert "refuses the user or the password" in message and "secret" not in message


@pytest.mark.parametrize("place", ["u:secret@{}/db", "u:se/cret@{}/db", "{}/db?password=secret", "{}/a`b", ""])
def test_a_password_in_the_address_is_refused_and_not_repeated(place):
    message = Store("clickhouse://" + place.format(f"127.0.0.1:{free_port()}")).refusal("top", "store:")
    assert "a password belongs in" in message and "cret" not in message


def test_no_password_is_stored(server, filled):
    for table in ("runs", "rows"):
        assert "sesame" not in server.sql(f"SELECT * FROM {filled.database}.profdiff_v1_{table}")


def test_no_server():
    store = Store(f"clickhouse://127.0.0.1:{free_port()}/db")
    assert f"{store.place}: Failed to connect" in store.refusal("top", "store:")


@pytest.mark.needs("openssl")
def test_tls(server, filled, tmp_path):
    context, certificate = make_certificate(tmp_path)
    with relayed(server, filled, b"no request has this", None, context) as store:
        assert "certificate" in store.refusal("top", "store:", env={"SSL_CERT_FILE": ""})
        assert store.ask("top", "store:", env={"SSL_CERT_FILE": certificate})["total"] == 300


def test_a_newer_schema_is_refused(server, filled):
    server.sql(f"RENAME TABLE {filled.database}.profdiff_v1_runs TO {filled.database}.profdiff_v2_runs")
    for command in (["top", "store:"], ["store", "add", "-"]):
        assert "newer profdiff" in filled.refusal(*command)
