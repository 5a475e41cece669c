"""The CSV scanner, through the simplest report that uses it."""

import pytest
from tool import ask, figures, refusal, warning_codes


@pytest.fixture
def report(write):
    def with_rows(*rows, separator=";", end="\n"):
        lines = ["Function|CPU Time|Clockticks", *rows]
        return write("report.csv", "\n".join(lines).replace("|", separator) + end)

    return with_rows


def seconds(path):
    return {name: self / 1e9 for name, self in figures(ask("top", path), "self").items()}


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", "^"])
def test_separators_and_quotes(report, separator):
    path = report('"a<x|y>"|1.5|1', ' "say ""hi""" | "0.25" |2', 'operator"" _k|2|3', "||", separator=separator)
    assert seconds(path) == {f"a<x{separator}y>": 1.5, 'say "hi"': 0.25, 'operator"" _k': 2}


@pytest.mark.parametrize(
    "cells, values",
    [
        (["1,5", "0,250"], [1.5, 0.25]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["0,5", "1.234"], [0.5, 1234]),
        (["0.5", "1,234"], [0.5, 1234]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1.234,5", "9,5E-05"], [1234.5, 0.000095]),
        (["1,234.5", "1'234.5"], [1234.5, 1234.5]),
        (["1 234,5", "1\u00a0234,5"], [1234.5, 1234.5]),
    ],
)
def test_decimal_marks(report, cells, values):
    assert seconds(report(*(f'f{i}|"{cell}"|1' for i, cell in enumerate(cells)))) == dict(zip(["f0", "f1"], values))


@pytest.mark.parametrize("cell, value", [("1,234", 1234), ("1.234", 1234), ("1.234.567", 1234567), ("2.5E+10", 25e9)])
def test_marks_in_counts_are_thousands(report, cell, value):
    assert ask("top", "--metric", "Clockticks", report(f"f|1|{cell}"))["total"] == value


@pytest.mark.parametrize(
    "rows, cause",
    [
        (["f|1,234|1"], "the comma of '1,234' in line 2 may mark decimals or thousands"),
        (["f|0,5|1", "g|0.5|1"], "line 3: column 'CPU Time': '0.5' implies a decimal point, but earlier"),
        (["f|1,234|1", "g|0.5|1"], "'0.5' implies a decimal point, unlike '1,234' in line 2"),
        (["f|nan|1"], "line 2: column 'CPU Time': expected a number, found 'nan'"),
        (["f|1e999|1"], "expected a number, found '1e999'"),
        (["f|1e15|1"], "'1e15' is too large"),
        (["f|-1|1"], "'-1' is negative"),
        (["f|1,23,4|1"], "expected a number"),
        (['"f|1|1'], "line 2: the quote that opens cell 1 is never closed"),
        (["f|1|1\rg|1|1"], "line 2: there is a carriage return inside the line"),
        (["f|1"], "line 2: expected 3 cells, found 2"),
    ],
)
def test_refusals_name_place_and_cause(report, rows, cause):
    assert cause in refusal("top", report(*rows))


def test_bare_decimal_commas_between_commas(report):
    message = refusal("top", report("f|0,5|1", separator=","))
    assert "line 2: the row has 4 cells, but the header has 3; a name or number with a comma needs quotes" in message


def test_empty_last_cell_after_a_tab(report):
    assert seconds(report("f|1.5|", "g|2|1", separator="\t")) == {"f": 1.5, "g": 2}


def test_row_of_sums_is_no_function(report):
    assert seconds(report("f|1.5|1", "g|2|1", "Total|3.5|2")) == {"f": 1.5, "g": 2}
    assert seconds(report("f|1.5|1", "Total|0.5|2")) == {"f": 1.5, "Total": 0.5}


@pytest.mark.parametrize("last, end, code", [("g|0.", "", "cut-short"), ("vtune: done", "\n", "stray-lines")])
def test_lines_that_are_no_rows(report, last, end, code):
    top = ask("top", report("f|1.5|1", last, end=end))
    assert (figures(top, "self"), warning_codes(top)) == ({"f": 1.5e9}, [code])
