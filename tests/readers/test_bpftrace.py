import pytest
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

PROFILE = FIXTURES / "bpftrace" / "profile.txt"


def test_stacks():
    top = ask("top", PROFILE)
    assert (top["format"], top["metric"], top["warnings"]) == ("bpftrace", "samples", [])
    assert top["total"] == 2 + 12 + 30 + 6, "the empty stack counts too"
    assert figures(top) == {
        "vfs_read": (12, 12),
        "entry_SYSCALL_64_after_hwframe": (0, 12),
        "read": (0, 12),
        "parse(char const*, int)": (30, 30),
        "main": (0, 42),
        "0x7f3a2c1e40": (6, 6),
    }


def test_other_keys_name_the_thread():
    by_thread = figures(ask("top", "--by", "thread", PROFILE), "self")
    assert by_thread == {"kworker/0:1": 2, "ledger": 42, "node worker": 6}


@pytest.mark.parametrize("keys", ["{kernel}, {user}", "{user}, {kernel}", "app, 4100, {user}, {kernel}, "])
def test_kernel_frames_go_inside_in_any_order_of_keys(write, keys):
    entry = keys.format(kernel="\n    vfs_read+1\n    entry_SYSCALL_64+2\n", user="\n    read+3\n    main+4\n")
    calls = ask("calls", write("maps", f"@[{entry}]: 5\n"))
    assert {f["name"]: [edge["name"] for edge in f["callees"]] for f in calls["functions"]} == {
        "main": ["read"],
        "read": ["entry_SYSCALL_64"],
        "entry_SYSCALL_64": ["vfs_read"],
        "vfs_read": [],
    }


@pytest.mark.parametrize(
    "frame, name, module",
    [
        ("\t7f3a2c1 f(int)+18 (/opt/my app (x86)/lib.so)", "f(int)", "/opt/my app (x86)/lib.so"),
        ("\tffffffff81000 vfs_read+142", "vfs_read", None),
        ("\t7f3a2c1 0x7f3a2c1 ([unknown])", "0x7f3a2c1", "[unknown]"),
        ("    [inlined] operator++0@src/a.cpp:12", "operator+", None),
        ("    _ZN2ns4hashEi+7", "ns::hash", None),
        ("    add+4", "add", None),
    ],
)
def test_frames(write, frame, name, module):
    assert row(ask("top", write("maps", f"@[\n{frame}\n]: 1\n")), name)["module"] == module


def test_each_map_of_stacks_is_a_metric(write):
    path = write("maps", "@bytes[\n    f+1\n]: 4096\n\n@hits[\n    f+1\n]: 2\n\n@start[4100]: 918273645\n")
    top = ask("top", path)
    assert (top["metric"], top["total"], warning_codes(top)) == ("bytes", 4096, ["stray-lines"])
    assert ask("top", "--metric", "hits", path)["total"] == 2


@pytest.mark.parametrize("cut", [len(" 6\n"), len("worker]: 6\n"), len("40\n, node worker]: 6\n")])
def test_cut_entry_is_left_out(write, cut):
    top = ask("top", write("maps", PROFILE.read_text()[:-cut]))
    assert (top["total"], warning_codes(top)) == (44, ["cut-short"])


@pytest.mark.parametrize(
    "ending, cause",
    [
        ("]: count 2, average 3, total 6", "line 3: expected the value of count() or sum()"),
        ("]:\n[0, 1]   7 |@@@@|", "line 3: expected the value of count() or sum()"),
        ("@[\n    g+1\n]: 1", "line 3: expected ']: COUNT' to end the entry that starts in line 1"),
    ],
)
def test_refusals(write, ending, cause):
    assert cause in refusal("top", write("maps", f"@[\n    f+1\n{ending}\n"))
