"""What all JSON formats share. XHProf's is the shortest to write."""

import json

import pytest
from tool import ask, figures, refusal, warning_codes

RUN = '{"main()": {"ct": 1, "wt": 5}}'


@pytest.mark.parametrize(
    "text, message",
    [
        ('{"main()":\n  {"ct": 1 "wt": 5}}', "line 2, column 12: expected ',' or '}', found '\"wt\": 5}}'"),
        ('{"main()": {"wt": NaN}}', "line 1, column 19: expected a JSON value, found 'NaN}}'"),
        ('{"main()": {"wt": 1e999}}', "column 19: expected a number that fits in 64 bits"),
        ('{"main()": {"wt": 18446744073709551616}}', "column 19: expected a number that fits in 64 bits"),
        ('{"main()": {"wt": 5},}', "column 22: expected a key in double quotes"),
        ('{"main()": {"wt": 5}, "a\\q": 1}', "column 26: expected one of"),
        ('{"main()": {"wt": 5}, "a\0": 1}', "column 25: expected the string's closing quote, found the byte 0x00"),
        ('{"main()": {"wt": 5}}, "f": {"wt": 1}}', "column 22: expected nothing after the JSON value"),
        ('{"main()": {"wt": 5}, "ma', "column 26: expected the string's closing quote, but the file is cut short"),
        (f"title\n{RUN}\n{{oops}}\n{RUN}\n", "line 3, column 2: expected a key"),
    ],
)
def test_a_syntax_error_names_its_place(write, text, message):
    assert message in refusal("top", write("bad.json", text))


@pytest.mark.parametrize("text", ['{"name": "app", "version": 1}', '[\n {\n  "size": 1\n }\n]\n', "{}", "[]"])
def test_other_json_is_an_unknown_format(write, text):
    assert "not a profile in a known format" in refusal("top", write("other.json", text))


def test_a_named_format_must_fit(write):
    def message(text):
        return refusal("top", "--input-format", "cpuprofile", write("run.json", text))

    assert "expected cpuprofile data, found xhprof data" in message(RUN)
    assert "expected cpuprofile data, found other JSON" in message("[1]")
    assert "line 1, column 1: expected a JSON value" in message("main;f 1\n")


@pytest.mark.parametrize("stray", ["Profile of /cart", "[12:00:01] saved", '{"level": "info"}'])
def test_stray_lines_are_counted(write, stray):
    top = ask("top", write("run.json", f"\n{stray}\r\n{RUN}\r\n{stray}\r\n"))
    assert top["total"] == 5000
    assert [(w["code"], w["line"]) for w in top["warnings"]] == [("stray-lines", 2)]
    assert "2 stray lines" in top["warnings"][0]["message"]


def test_a_log_line_in_json_does_not_hide_another_format(write):
    top = ask("top", write("stacks.txt", '{"level": "info"}\nmain;parse 3\nmain;emit 4\n'))
    assert (top["format"], top["total"]) == ("folded", 7)


@pytest.mark.parametrize("between", ["\n", "\r\n\r\n", "\n\ufeff", ""])
def test_each_document_is_a_run(write, between):
    indented = json.dumps(json.loads(RUN), indent=1)
    top = ask("top", write("runs.json", between.join([RUN, indented, RUN])))
    assert (top["runs"], top["total"], top["warnings"]) == (3, 15000, [])


@pytest.mark.parametrize("text", [f"{RUN}\n{RUN}\n{RUN[:12]}", f"[{RUN},{RUN},{RUN[:12]}", f"[{RUN},{RUN}"])
def test_whole_runs_survive_a_cut(write, text):
    top = ask("top", write("runs.json", text))
    assert (top["runs"], top["total"], warning_codes(top)) == (2, 10000, ["cut-short"])


def test_broken_unicode_becomes_replacement_characters(write):
    name = b"a\xff \\ud83d \\ud83d\\ude00 \\udc00 \\\\ud83d"
    top = ask("top", write("run.json", b'{"%s": {"ct": 1, "wt": 5}}' % name))
    assert figures(top, "self") == {"a\ufffd \ufffd \U0001f600 \ufffd \\ud83d": 5000}


def test_nesting_has_a_limit(write):
    def nested(depth):
        return write("deep.json", '{"main()": {"wt": 5, "x": ' + "[" * depth + "1" + "]" * depth + "}}")

    assert ask("top", nested(249_998))["total"] == 5000
    assert "limit of 250000 levels" in refusal("top", nested(249_999))
