"""A file as people really save it gives the figures of the clean one."""

import pytest
from fixture_files import ALL, COMPRESSORS, TEXTS, each, one_per_format
from tool import ask, figures, refusal, run, warning_codes

SAVED_FORMS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 with CRLF": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "big-endian UTF-16": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "blank lines around": lambda text: f"\n \n{text}\n\t\n\n".encode(),
    "double spacing": lambda text: text.replace("\n", "\n\n").encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t \n").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
}

TITLES = [
    "Profile of the nightly job, größe L",
    "[2024-03-01 12:00:07] INFO profiler started; pid 4242",
    "Fri Mar  1 12:00:07 UTC 2024",
    "Results of run 3\n================\n",
    "$ cat out/profile",
]


def read(fixture, data):
    """The result without its warnings, and their codes."""
    document = ask("calls", *fixture.options, "-", stdin=data)
    codes = set(warning_codes(document))
    del document["warnings"]
    return document, codes


@each(ALL)
def test_content_decides_the_format(fixture, write):
    path = write("größe 名前/my profile (1).json", fixture.data)
    assert ask("top", *fixture.options, path)["format"] == fixture.format


@each(TEXTS)
def test_saved_forms_read_alike(fixture):
    clean = read(fixture, fixture.data)
    for form, save in SAVED_FORMS.items():
        assert read(fixture, save(fixture.text)) == clean, form


@each(TEXTS)
def test_a_title_or_log_line_is_skipped_with_a_warning(fixture):
    clean, clean_codes = read(fixture, fixture.data)
    for title in TITLES:
        document, codes = read(fixture, f"{title}\n{fixture.text}".encode())
        assert document == clean, title
        assert codes - clean_codes <= {"stray-lines"}, title


@each(one_per_format(ALL))
def test_each_compression_reads_alike(fixture):
    clean = read(fixture, fixture.data)
    half = len(fixture.data) // 2
    for name, pack in COMPRESSORS.items():
        assert read(fixture, pack(fixture.data)) == clean, name
        assert read(fixture, pack(fixture.data[:half]) + pack(fixture.data[half:])) == clean, f"{name}, joined"


def test_a_saved_form_inside_a_compressed_file():
    data = COMPRESSORS["gzip"](SAVED_FORMS["UTF-16 with CRLF"]("main;größe 3\nmain 1\n"))
    assert figures(ask("top", "-", stdin=data)) == {"main": (1, 4), "größe": (3, 3)}


@each(TEXTS)
def test_lone_carriage_returns_are_read_right_or_refused_by_name(fixture):
    data = fixture.text.replace("\n", "\r").encode()
    done = run("top", *fixture.options, "-", stdin=data, status=None)
    if done.returncode:
        assert done.returncode == 2 and "lines end in CR alone" in done.err
    else:
        assert read(fixture, data) == read(fixture, fixture.data)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_a_mark_is_refused(encoding):
    assert "known format" in refusal("top", "-", stdin="main;load 3\nmain 1\n".encode(encoding))
