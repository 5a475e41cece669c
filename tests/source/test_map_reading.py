"""What a map says about a function, and what becomes of a damaged map."""

import base64
import json
import random
import urllib.parse

import pytest
from source_maps import BUNDLE, FUNCTIONS, GENERATED_NAMES, MAP, ORIGINAL, ORIGINAL_NAMES, SEGMENTS, URL
from source_maps import cpuprofile, names, original_places, places, source_map, vlq
from tool import ask, figures, run, warning_codes


@pytest.fixture
def top(write):
    def read(map, bundle=None, functions=FUNCTIONS, url=URL):
        if map is not None:
            write("bundle.js.map", json.dumps(map) if isinstance(map, dict) else map)
        if bundle:
            write("bundle.js", bundle)
        return ask("top", write("run.cpuprofile", cpuprofile(url, functions)))

    return read


def test_the_encoder_agrees_with_the_examples_in_the_standard():
    assert (vlq(17), vlq(-10)) == ("iB", "V")


@pytest.mark.parametrize("bundle", [None, BUNDLE])
@pytest.mark.parametrize("content", [None, ORIGINAL])
def test_functions_get_their_own_names_and_never_a_parameters(top, bundle, content):
    found = top(MAP | {"sourcesContent": [content]}, bundle)
    assert (places(found), found["warnings"]) == (original_places(), [])
    assert figures(found, "self") == {"parse": 1e8, "render": 2e8, "(anonymous)": 3e8}


@pytest.mark.parametrize("bundle", [None, BUNDLE])
def test_without_names_they_come_from_the_original_text_or_stay(top, bundle):
    unnamed = source_map([[segment[:4] for segment in SEGMENTS]])
    assert names(top(unnamed | {"sourcesContent": [ORIGINAL]}, bundle)) == ORIGINAL_NAMES
    assert names(top(unnamed, bundle)) == GENERATED_NAMES


@pytest.mark.parametrize("bundle", [None, BUNDLE])
@pytest.mark.parametrize("column", [0, 9, 10], ids=["keyword", "name", "parenthesis"])
def test_a_sparse_map_may_put_the_name_anywhere_in_the_head(top, bundle, column):
    found = top(source_map([[(column, 0, 6, 0, "parse")]]), bundle, FUNCTIONS[:1])
    assert places(found) == {("parse", "/no/such/src/app.js", 7)}


@pytest.mark.parametrize("has_bundle", [False, True])
def test_an_operand_before_a_function_is_not_its_name(top, has_bundle):
    segments = [(0, 0, 0, 0, "pick"), (2, 0, 0, 7, "isFast"), (4, 0, 0, 16, "quick"), (6, 0, 0, 24), (15, 0, 0, 34)]
    found = top(source_map([segments]), "a=b?c:function(d){}" if has_bundle else None, [("a", 0, 14)])
    assert places(found) == {("a", "/no/such/src/app.js", 1)}


def test_columns_count_utf16_units_and_lines_end_in_any_way(top):
    # Seven units come first: two quotes, a semicolon, two letters, and one character of two units.
    shifted = [(segment[0] + 7, *segment[1:]) for segment in SEGMENTS]
    functions = [(name, 3, column + 7) for name, _, column in FUNCTIONS]
    found = top(source_map([[], [], [], shifted]), '\r\n\r\u2028"é€🔥";' + BUNDLE, functions)
    assert (places(found), found["warnings"]) == (original_places(), [])


def test_code_without_an_original_stays_in_the_bundle(top):
    found = top(source_map([[*SEGMENTS[:10], (37,)]]), BUNDLE)
    assert places(found) - original_places() == {("(anonymous)", URL, 1)}


@pytest.mark.parametrize(
    "url, fields, file",
    [
        (URL, {"sourceRoot": "../lib", "sources": ["app.ts"]}, "/no/such/lib/app.ts"),
        (URL, {"sourceRoot": "/abs/", "sources": ["./x/../app.ts"]}, "/abs/app.ts"),
        (URL, {"sources": ["webpack://shop/./src/app.js"]}, "webpack://shop/src/app.js"),
        (URL, {"sources": ["file:///my%20app/a.js"]}, "/my app/a.js"),
        ("file:///no%20such/100%25/dist/bundle.js", {}, "/no such/100%/src/app.js"),
        ("https://example.com:8/js/bundle.js?v=a/b#c", {}, "https://example.com:8/src/app.js"),
        ("C:\\shop\\dist\\bundle.js", {}, "C:/shop/src/app.js"),
        ("bundle.js", {}, "../src/app.js"),
    ],
)
def test_sources_are_resolved_from_where_the_bundle_ran(top, url, fields, file):
    assert places(top(MAP | fields, url=url)) == original_places(file)


def test_an_index_map_shifts_only_the_first_line_of_a_section(top):
    first = source_map([[(0, 0, 0, 0), (9, 0, 0, 9, "one")]], ["one.js"])
    second = source_map([[(0, 0, 4, 0), (9, 0, 4, 9, "two")], [(0, 0, 8, 0), (9, 0, 8, 9, "three")]], ["two.js"])
    sections = [{"offset": {"line": 0, "column": at}, "map": map} for at, map in [(0, first), (14, second)]]
    found = top(
        {"version": 3, "sections": sections},
        "function a(){}function b(){}\nfunction c(){}",
        [("a", 0, 10), ("b", 0, 24), ("c", 1, 10)],
        "bundle.js",
    )
    assert places(found) == {("one", "one.js", 1), ("two", "two.js", 5), ("three", "two.js", 9)}


@pytest.mark.parametrize("prefix", [")]}'\n", ")]}' junk\r\n", ")]}'", "\ufeff"])
def test_a_prefix_is_dropped(top, prefix):
    assert places(top(prefix + json.dumps(MAP))) == original_places()


def test_segments_may_be_out_of_order(top):
    assert places(top(source_map([SEGMENTS[::-1]]))) == original_places()


@pytest.mark.parametrize(
    "comment",
    [
        "//# sourceMappingURL=data:application/json;charset=utf-8;base64,{base64}\n//# debugId=1\n",
        "/*@ sourceMappingURL=data:application/json,{quoted} */",
    ],
)
def test_a_map_may_be_inline(top, comment):
    text = json.dumps(MAP)
    link = comment.format(base64=base64.b64encode(text.encode()).decode(), quoted=urllib.parse.quote(text))
    assert places(top(None, BUNDLE + link)) == original_places()


def test_speedscope_and_its_running_lines(write):
    # The second generated line has one origin. The first has several, so it says nothing.
    write("bundle.js.map", json.dumps(source_map([SEGMENTS, [(0, 0, 7, 0), (4, 0, 7, 9)]])))
    write("bundle.js", BUNDLE + "1 + 1")
    own = [{"name": "a", "file": URL, "line": line, "function": {"line": 1, "variant": 11}} for line in (1, 2)]
    frames = [*own, {"name": "b", "file": URL, "line": 1, "col": 30}]
    samples = {"type": "sampled", "unit": "none", "samples": [[0], [1], [2]], "weights": [1, 2, 4]}
    path = write("run.json", json.dumps({"shared": {"frames": frames}, "profiles": [samples]}))
    assert places(ask("top", path)) < original_places()
    assert figures(ask("top", path), "self") == {"parse": 3, "render": 4}
    lines = ask("top", "--by", "line", path)["functions"]
    assert [line["self"] for line in lines if line["line"] == 8] == [2]
    assert [line for line in lines if line["line"] == 1] == []


@pytest.mark.parametrize("first_column", [0, 1])
def test_firefox(write, first_column):
    write("bundle.js.map", json.dumps(MAP))
    write("bundle.js", BUNDLE)
    thread = {
        "stringTable": [f"{name} ({URL}:1:{column + first_column})" for name, _, column in FUNCTIONS[:2]],
        "frameTable": {"schema": {"location": 0}, "data": [[0], [1]]},
        "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": [[None, 1], [0, 0]]},
        "samples": {"schema": {"stack": 0}, "data": [[1]]},
    }
    found = ask("top", write("run.json", json.dumps({"meta": {"version": 27, "interval": 1}, "threads": [thread]})))
    assert (found["format"], names(found)) == ("firefox", {"parse", "render"})


def test_trace_events(write):
    write("bundle.js.map", json.dumps(MAP))
    profile = json.loads(cpuprofile(URL, FUNCTIONS))
    event = {"ph": "P", "id": "1", "pid": 1, "tid": 1, "ts": 0}
    chunk = {"cpuProfile": profile, "timeDeltas": profile["timeDeltas"]}
    events = [event | {"name": "Profile", "args": {"data": {"startTime": 0}}}]
    events.append(event | {"name": "ProfileChunk", "args": {"data": chunk}})
    assert places(ask("top", write("run.json", json.dumps({"traceEvents": events})))) == original_places()


def test_the_tiers_in_a_perf_map_become_one_function(write):
    write("bundle.js.map", json.dumps(MAP))
    place = "/no/such/dist/bundle.js:1"
    found = ask("top", write("run.folded", f"JS:~b {place}:30;JS:*a {place}:11 5\nJS:^a {place}:11 2\n"))
    assert places(found) < original_places()
    assert figures(found) == {"parse": (7, 7), "render": (0, 5)}


@pytest.mark.parametrize(
    "damaged, cause",
    [
        ("", "the file is empty"),
        ("<html>", "expected a JSON object"),
        ('{"version": 3,\n"mappings" 1}', "line 2, column 12"),
        (MAP | {"version": 2}, "version: expected 3"),
        (MAP | {"mappings": None}, "mappings: expected a string"),
        (MAP | {"sources": "a"}, "sources: expected a list"),
        (MAP | {"mappings": "AAAA,A!AA"}, "offset 5: expected a base64 digit"),
        (MAP | {"mappings": "AAAg"}, "offset 0: expected a base64 digit"),
        (MAP | {"mappings": ";AA"}, "offset 1: expected 1, 4 or 5 numbers"),
        (MAP | {"mappings": "AAAAAA"}, "expected a comma after 5 numbers"),
        (MAP | {"mappings": "AADA"}, "expected a position or index from 0"),
        (MAP | {"mappings": vlq(2**31)}, "at most 32 bits"),
        (MAP | {"mappings": "ACAA"}, "expected an index into sources"),
        (MAP | {"names": []}, "expected an index into names"),
        ({"version": 3, "sections": [{"map": MAP}]}, "sections[0].offset: expected"),
        ({"version": 3, "sections": [{"offset": {"line": 0, "column": 0}, "url": "a"}]}, "sections[0].map.mappings"),
    ],
)
def test_a_broken_map_is_a_warning(top, damaged, cause):
    found = top(damaged)
    (warning,) = found["warnings"]
    assert (warning["code"], names(found)) == ("broken-source-map", GENERATED_NAMES)
    assert warning["file"].endswith("bundle.js.map") and cause in warning["message"]


def test_a_broken_inline_map_is_a_warning(top):
    found = top(None, BUNDLE + "//# sourceMappingURL=data:application/json;base64,e3!")
    assert warning_codes(found) == ["broken-source-map"] and "offset 2" in found["warnings"][0]["message"]


def mutated(text, chance, alphabet):
    start = chance.randrange(len(text))
    return text[:start] + "".join(chance.choices(alphabet, k=chance.randrange(4))) + text[start + chance.randrange(4):]


def test_no_mutation_crashes_or_changes_the_total(write):
    chance = random.Random(1)
    syntax = [*"(){}<>=:*.\n 🔥", "class ", "constructor(", "function", "async ", "=>"]
    functions = []
    for number in range(600):
        content = mutated(ORIGINAL, chance, syntax)
        map = MAP | {"mappings": mutated(MAP["mappings"], chance, "ACDEgh+/,;"), "sourcesContent": [content]}
        text = json.dumps(map if number % 2 else MAP | {"sourcesContent": [content]})
        write(f"{number}.js.map", text if number % 5 else mutated(text, chance, '{}[]",:1'))
        if number % 3:
            write(f"{number}.js", mutated(BUNDLE, chance, syntax))
        name, line, column = chance.choice([*FUNCTIONS, ("a.b", 0, chance.randrange(60))])
        functions.append((name, line, column, f"/no/such/{number}.js"))
    path = write("run.cpuprofile", cpuprofile("", functions, samples=1))
    found = json.loads(run("top", "--json", "-n", "0", path).stdout)
    assert sum(function["self"] for function in found["functions"]) == 1e6 * 600 * 601 / 2
    assert {"broken-source-map", "stale-source-map"} == set(warning_codes(found))
    assert {"parse", "render"} <= names(found)
