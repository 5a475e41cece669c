"""OProfile's reports. The fixtures are made up, in opreport's layout, with round figures."""

import pytest
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

FOLDER = FIXTURES / "opreport"
GRAPH = (FOLDER / "callgraph.txt").read_text()
GRAPH_XML = (FOLDER / "callgraph.xml").read_text()
HEADING = "".join(GRAPH.splitlines(keepends=True)[:2])
TITLES = "samples  %        symbol name\n"


def top(text, *args):
    return ask("top", "-", *args, stdin=text.encode())


def test_all_columns_and_blanks_in_cells():
    document = ask("top", FOLDER / "symbols.txt")
    assert (document["format"], document["metric"], document["kind"]) == ("opreport", "CPU_CLK_UNHALTED", "sampled")
    assert (document["total"], document["warnings"]) == (1000, [])
    assert figures(document, "self", "total", "file", "line", "module") == {
        "Grid<int, long>::step(int, char const*)": (750, None, "my grid.cc", 12, "libgrid.so"),
        "(no symbols)": (150, None, None, None, "anon (tgid:41 range:0x7f00-0x8f00)"),
        "main": (100, None, "main.cc", 3, "my solver"),
    }
    assert ask("top", "--metric", "INST_RETIRED", FOLDER / "symbols.txt")["total"] == 200


@pytest.mark.parametrize("name", ["callgraph.txt", "callgraph.xml"])
def test_call_graph_counts_each_arc_and_recursion_once(name):
    document = ask("calls", FOLDER / name)
    assert figures(document) == {"step": (600, 600), "search": (400, 800), "main": (0, 1000)}
    callers = {edge["name"]: (edge["total"], edge["calls"]) for edge in row(document, "step")["callers"]}
    assert (callers, document["warnings"]) == ({"main": (200, None), "search": (400, None)}, [])


def test_function_below_the_threshold_has_no_total():
    document = top(GRAPH[: GRAPH.index("0              0  solver")])
    assert figures(document, "total") == {"step": 600, "search": 800, "main": None}


def test_indented_copy_reads_the_same():
    assert top("".join("    " + line for line in GRAPH.splitlines(keepends=True))) == top(GRAPH)


def test_cut_call_graph_is_noticed():
    assert warning_codes(top(GRAPH[: GRAPH.rindex("  200")])) == ["cut-short"]


@pytest.mark.parametrize("indent", ["\t", " " * 8])
def test_images_without_their_parts(indent):
    document = top((FOLDER / "images.txt").read_text().replace("\t", indent))
    assert (figures(document, "self"), document["warnings"]) == ({"my solver": 750, "viewer": 250}, [])


def test_cut_listing_takes_its_total_from_the_percentages():
    document = top(HEADING + TITLES + "6000     48.6027  f\n2000     16.2009  g\n")
    assert (document["total"], warning_codes(document)) == (12345, ["partial-listing"])
    assert figures(document, "self") == {"f": 6000, "g": 2000}


def test_rounded_percentages_invent_no_samples():
    document = top(HEADING + TITLES + "200000000 66.6667 f\n100000000 33.3333 g\n1 3.3e-07 h\n")
    assert (document["total"], document["warnings"]) == (300000001, [])


def test_repeated_rows_are_noticed():
    assert warning_codes(top(HEADING + TITLES + "6 60.0000 f\n4 40.0000 g\n4 40.0000 g\n")) == ["damaged"]


def test_details_are_not_counted_again():
    rows = "00001200 10       100.000  f\n  00001204 6        60.0000\n  0000120c 4        40.0000\n"
    document = top(HEADING + "vma      " + TITLES + rows)
    assert (figures(document, "self"), document["warnings"]) == ({"f": 10}, [])


def test_differential_listing_is_its_second_profile():
    rows = "samples  %        diff %    symbol name\n6 60.0000 +20.0000 f\n5 --- --- old\n4 40.0000 +++ new\n"
    assert figures(top(HEADING + rows), "self") == {"f": 6, "new": 4}


@pytest.mark.parametrize("label", ["Samples on CPU", "Processes with a thread ID of"])
def test_classes_add_up(label):
    text = f"{HEADING}{label} 7\n{label} 8\nsamples  %        {TITLES}6 100.000 1 25.0000 f\n0 0 3 75.0000 g\n"
    assert figures(top(text, "--metric", "samples"), "self") == {"f": 7, "g": 3}
    if "thread" in label:
        assert figures(top(text, "--thread", "8"), "self") == {"f": 1, "g": 3}


def test_timer_mode_and_application_column():
    document = top(
        "CPU: CPU with timer interrupt, speed 0 MHz (estimated)\nProfiling through timer interrupt\n"
        "samples  %        app name                 symbol name\n5        100.000  vmlinux                  idle\n"
    )
    assert (document["metric"], document["warnings"]) == ("samples", [])
    assert figures(document, "module") == {"idle": "vmlinux"}


def test_reports_in_one_file_are_runs():
    document = top(GRAPH * 2)
    assert (document["runs"], document["total"], document["warnings"]) == (2, 2000, [])


def test_xml_events_threads_and_entities():
    path = FOLDER / "threads.xml"
    assert figures(ask("top", path), "self", "line") == {"Grid<int>::step(int const&)": (100, 12)}
    assert ask("top", "--thread", "42", path)["total"] == 30
    assert ask("top", "--metric", "INST_RETIRED", path)["total"] == 9


def test_xml_between_other_lines():
    document = top(f"$ opreport -X -c\n\n{GRAPH_XML}$ exit\n")
    assert (document["total"], warning_codes(document)) == (1000, ["stray-lines"])


@pytest.mark.parametrize(
    "text, message",
    [
        (HEADING + "6 60.0000 f\n", "without --no-header"),
        (HEADING + TITLES + "99999999999999999999 60.0000 f\n", "line 4: expected a whole number"),
        (HEADING + "samples  %        " + TITLES, "line 3: expected a 'samples' column for each"),
        (GRAPH.replace("\n  ", "\n"), "line 6: expected an indented callee"),
        (GRAPH_XML[:-40], "ends early"),
        (GRAPH_XML.replace("800<", "nan<"), "expected a whole number"),
        (GRAPH_XML.replace("</callers>", "</caller>"), "mismatched tag"),
        (GRAPH_XML.replace(' id="2"', ' id="3"'), "names the symbol '2'"),
    ],
)
def test_bad_input(text, message):
    assert message in refusal("top", "-", stdin=text.encode())
