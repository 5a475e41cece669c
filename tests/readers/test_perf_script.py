from profiles import perf_script
from tool import FIXTURES, ask, figures, row, warning_codes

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


def test_lost_samples_are_reported():
    text = perf_script([("app 1", "main", 2)]) + "app 1 9.000000: PERF_RECORD_LOST lost 12\n"
    assert warning_codes(ask("top", "-", stdin=text.encode())) == ["lost-samples"]
