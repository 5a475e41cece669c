import pytest
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

MIXED = (FIXTURES / "dtrace" / "mixed.txt").read_text()
FRAME = " " * 14


def test_stacks():
    top = ask("top", FIXTURES / "dtrace" / "mixed.txt")
    assert (top["format"], top["metric"], top["warnings"]) == ("dtrace", "samples", [])
    assert top["total"] == 3 + 12 + 20 + 105, "the empty stack counts too"
    assert figures(top) == {
        "parse(char const*, int)": (3, 3),
        "fop_read": (12, 12),
        "sys_syscall": (0, 12),
        "__read": (0, 12),
        "0x104d08831": (105, 105),
        "main": (0, 120),
    }
    assert row(top, "__read")["module"] == "libc.so.1"


def test_quiet_output_has_no_heading(write):
    top = ask("top", write("stacks", MIXED.split("\n", 2)[2]))
    assert (top["format"], top["total"]) == ("dtrace", 140)


@pytest.mark.parametrize(
    "record",
    [
        "  {name:50}\n{frame}a`f+0x1\n{count:17}\n",
        " {pid:8}  {name:50}\n{frame}a`f+0x1\n{count:17}\n",
        "  {name:50} {pid:8}\n{frame}a`f+0x1\n{count:17}\n",
        "\n{frame}a`f+0x1\n  {name:50} {count:16}\n",
    ],
)
def test_other_keys_name_the_thread(write, record):
    path = write("stacks", "".join(
        record.format(name=name, pid=4100, frame=FRAME, count=count) for name, count in [("sshd", 2), ("bash", 5)]
    ))
    assert figures(ask("top", path)) == {"f": (7, 7)}
    assert figures(ask("top", "--by", "thread", path), "self") == {"sshd": 2, "bash": 5}


def test_process_id_before_a_stack_is_no_count(write):
    assert ask("top", write("stacks", f"{4100:9}\n{FRAME}a`f\n{3:17}\n"))["total"] == 3


@pytest.mark.parametrize("cut", [len("5\n"), len("  105\n")])
def test_cut_record_is_left_out(write, cut):
    top = ask("top", write("stacks", MIXED[:-cut]))
    assert (top["total"], warning_codes(top)) == (35, ["cut-short"])


def test_drops_are_reported(write):
    top = ask("top", write("stacks", "dtrace: 212 aggregation drops on CPU 3\n" + MIXED))
    assert warning_codes(top) == ["lost-samples"]


@pytest.mark.parametrize(
    "ending, cause",
    [
        ("-12", "expected a count, found '-12'"),
        ("9" * 30, "expected a count"),
        ("value  ------------- Distribution ------------- count", "found a histogram"),
    ],
)
def test_refusals(write, ending, cause):
    assert f"line 15: {cause}" in refusal("top", write("stacks", MIXED.replace(" 12\n", f" {ending}\n")))
