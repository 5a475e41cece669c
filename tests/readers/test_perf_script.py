import pytest
from profiles import perf_script
from tool import FIXTURES, ask, figures, row, run, warning_codes

FOLDER = FIXTURES / "perf-script"


def test_symbols_may_hold_parentheses():
    document = ask("top", FOLDER / "parens-in-symbol.perf-script")
    assert (document["metric"], document["unit"], document["total"]) == ("cpu-clock", "nanoseconds", 2500000)
    function = row(document, "ring<(mode)0>::push")
    assert (function["self"], function["total"], function["module"]) == (1000000, 1500000, "/opt/demo/shaper")


def test_thread_names_may_hold_spaces_digits_and_brackets():
    threads = ask("info", FOLDER / "thread-names.perf-script")["threads"]
    assert {thread["name"]: thread["id"] for thread in threads} == {
        "io pool 2": "4101",
        "[NET 7]": "4102",
        "gc 12 sweep": "4103",
        "9000": "4104",
    }


def test_each_event_is_a_metric_weighted_by_its_periods():
    path = FOLDER / "two-events-uneven-periods.perf-script"
    cycles = figures(ask("top", path), "self")
    assert cycles == {"main": 0, "setup": 1000, "solve": 9000, "sweep": 90000}
    assert ask("top", "--metric", "instructions", path)["total"] == 35700


def test_records_without_stacks_or_without_most_fields():
    flat = FOLDER / "no-stacks.perf-script"
    assert row(ask("top", "--metric", "samples", flat), "eval_atom")["self"] == flat.read_text().count(" eval_atom+")
    few = FOLDER / "few-fields.perf-script"
    document = ask("top", few)
    assert (document["metric"], document["total"]) == ("samples", 10)
    assert row(document, "main")["total"] == few.read_text().count(" main\n")


def test_source_lines_are_lines_and_no_frames():
    path = FOLDER / "source-lines.perf-script"
    assert not [function for function in ask("top", path)["functions"] if ".c:" in function["name"]]
    lines = ask("top", "--by", "line", "--metric", "samples", path)["functions"]
    (line,) = [line for line in lines if (line["file"], line["line"]) == ("ledger.c", 52)]
    assert (line["name"], line["total"]) == ("normalize_name", path.read_text().count("ledger.c:52\n"))


@pytest.mark.parametrize(
    "log", ["java -cp " + "lib/a.jar:" * 6000 + "\n", ("note " * 120 + "\n") * 70], ids=["one", "many"]
)
def test_long_log_lines_before_the_records_are_stray(log):
    document = ask("top", "-", stdin=(log + perf_script([("app 1", "main;work", 3)])).encode())
    assert (document["format"], warning_codes(document)) == ("perf-script", ["stray-lines"])
    assert row(document, "work")["self"] == document["total"] > 0


def test_the_last_record_needs_no_blank_line():
    text = perf_script([("app 1", "main;work", 3)]).rstrip()
    document = ask("top", "--metric", "samples", "-", stdin=text.encode())
    assert (figures(document), document["warnings"]) == ({"main": (0, 3), "work": (3, 3)}, [])


def test_a_half_written_record_gets_no_false_root():
    text = perf_script([("app 1", "main;work;leaf", 3)])
    tree = ask("tree", "--metric", "samples", "-", stdin=text[: text.rindex("\t    401000 main")].encode())
    assert {root["name"]: root["total"] for root in tree["roots"]} == {"main": 2, "[truncated]": 1}
    assert warning_codes(tree) == ["cut-short"]


def test_inlined_frames_take_their_caller_s_module():
    text = perf_script([("app 1", "main@/lib/a.so;helper@inlined", 1)])
    assert row(ask("top", "-", stdin=text.encode()), "helper")["module"] == "/lib/a.so"


def test_an_inlined_frame_without_a_real_one_has_no_module():
    """perf calls `malloc` inlined because DWARF has another name for it. Long stacks are read by their endings."""
    callers = "".join(f"\t{0x5000 + depth:16x} outer_{depth}+0x1 (/opt/app)\n" for depth in range(40))
    text = ""
    for depth in [*range(40), *range(40)]:
        text += "app 1 1.000000: 1 cycles:\n\t 9000 tcache_get+0x1 (inlined)\n\t 9000 __libc_malloc+0x1 (inlined)\n"
        text += f"\t{0x5000 + depth:16x} helper+0x1 (inlined)\n" + "".join(callers.splitlines(True)[depth:]) + "\n"
    modules = figures(ask("top", "-", stdin=text.encode()), "module")
    assert (modules["tcache_get"], modules["__libc_malloc"], modules["helper"]) == (None, None, "/opt/app")


def test_such_a_frame_joins_its_inlined_copies():
    """As for `parse.part.0`, which perf shows as an inlined `parse`."""
    record = "app 1 1.000000: 1 cycles:\n\t {} parse (inlined)\n\t 5000 main (/opt/app)\n\n"
    parse = row(ask("top", "-", stdin=(record.format(4000) + record.format(5000)).encode()), "parse")
    assert (parse["module"], parse["self"]) == ("/opt/app", 2)


@pytest.mark.parametrize("offset", ["", "+0x1c"])
@pytest.mark.parametrize("leaf", ["parse_value", "never_seen"])
def test_a_cut_anywhere_in_a_frame_without_a_module(offset, leaf, write):
    def record(*names):
        return "app 1\n" + "".join(f"\t{0x12B8:16x} {name}{offset}\n" for name in names) + "\n"

    whole = record("parse_value", "main") * 2 + record(leaf, "load_file", "main")
    for size in range(whole.rindex("app 1\n") + 7, whole.rindex("main") + len("main")):
        if whole[size - 1] != "\n":
            assert "cut-short" in warning_codes(ask("top", "-", stdin=whole[:size].encode())), whole[:size]
    assert warning_codes(ask("top", "-", stdin=whole.rstrip().encode())) == []
    cut = write("cut", whole[:whole.rindex("_file")])
    assert "cut-short" in run("check", write("whole", whole), cut, status=2).err


@pytest.mark.parametrize("offset, kept", [("", "eval_at"), ("+0x1c", "eval_atom"), ("+0x1c", "new"), ("", "")])
def test_a_cut_in_the_frame_of_a_record_without_a_stack(offset, kept):
    start = "             app     1  1.000000:       1000 cycles:      562a73fda14e "
    document = ask("top", "-", stdin=f"{start}eval_atom{offset}\n{start}{kept}".encode())
    assert (figures(document, "self"), warning_codes(document)) == ({"eval_atom": 1000}, ["cut-short"])


def test_lost_samples_are_reported():
    text = perf_script([("app 1", "main", 2)]) + "app 1 9.000000: PERF_RECORD_LOST lost 12\n"
    assert warning_codes(ask("top", "-", stdin=text.encode())) == ["lost-samples"]
