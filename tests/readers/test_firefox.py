import json

import pytest
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

FOLDER = FIXTURES / "firefox"


@pytest.fixture
def changed(write):
    """The processed sample, with some columns of one of its thread's tables replaced."""

    def write_changed(table, **columns):
        profile = json.loads((FOLDER / "processed-49.json").read_text())
        thread = profile["threads"][0]
        (thread[table] if table else thread).update(columns)
        return write("profile.json", json.dumps(profile))

    return write_changed


def test_the_raw_format_with_a_child_process():
    top = ask("top", FOLDER / "raw.json")
    assert (top["format"], top["metric"], top["total"]) == ("firefox", "samples", 7)
    assert {(f["name"], f["file"], f["line"], f["module"], f["self"], f["total"]) for f in top["functions"]} == {
        ("RunScript", None, None, "libxul.so", 0, 4),
        ("draw", "https://example.org/a.js", 10, None, 1, 3),
        ("draw", "https://example.org/a.js", 40, None, 2, 2),
        ("(anonymous)", "https://example.org/b.js", 2, None, 1, 1),
        ("Composite", None, None, None, 2, 2),
    }
    assert ask("top", "--thread", "Renderer", FOLDER / "raw.json")["total"] == 2


def test_a_recording_of_the_developer_tools(write):
    assert ask("top", write("a.json", '{"label": "", "profile": %s}' % (FOLDER / "raw.json").read_text()))["total"] == 7


@pytest.mark.parametrize("name", ["processed-49.json", "processed-70.json"])
def test_the_processed_format_with_own_and_with_shared_tables(name):
    top = ask("top", FOLDER / name)
    assert (top["total"], top["warnings"]) == (10, [])
    assert figures(top, "self", "total", "file", "line", "module") == {
        "main": (2, 9, None, None, "app"),
        "hash": (7, 7, "src/hash.rs", 20, "app"),
    }
    lines = ask("top", "--by", "line", FOLDER / name)["functions"]
    assert {f["line"]: f["self"] for f in lines if f["name"] == "hash"} == {21: 3, 22: 4}


@pytest.mark.parametrize("weight_type, metric, cost", [("tracing-ms", "time", 7e6), ("bytes", "bytes", 7)])
def test_weights_have_types(changed, weight_type, metric, cost):
    top = ask("top", changed("samples", weightType=weight_type))
    assert (top["metric"], row(top, "hash")["self"]) == (metric, cost)


def test_a_profile_without_symbols_gets_a_warning(changed):
    top = ask("top", changed(None, stringArray=["0x10", "0x2f", "", "app"]))
    assert (row(top, "0x2f")["module"], warning_codes(top)) == ("app", ["unresolved-addresses"])


@pytest.mark.parametrize(
    "table, columns, message",
    [
        ("samples", {"stack": [1, 3]}, "threads[0].samples[1]: expected a row of stackTable"),
        ("samples", {"weight": [1, 1]}, "threads[0].samples[2]: expected a number as the weight"),
        ("samples", {"weightType": "joules"}, "threads[0].samples: expected a table"),
        ("stackTable", {"prefix": [1, 0, 0]}, "whose prefixes lead to a root"),
        ("stackTable", {"prefix": [None, 0, 3]}, "stackTable[2]: expected a prefix"),
        ("stackTable", {"prefixOffset": [0, 2, 1]}, "stackTable[1]: expected a prefix"),
        ("stackTable", {"frame": [0, -1, 2]}, "stackTable[1]: expected a row of frameTable"),
        ("funcTable", {"name": [0, 9]}, "threads[0].frameTable[1]: expected indices that lead to a name"),
    ],
)
def test_bad_input(changed, table, columns, message):
    assert message in refusal("top", changed(table, **columns))
