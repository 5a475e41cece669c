"""docs/walkthrough.md works as it is written, and what it says about the cause is true."""

import re

import walkthrough
from tool import PROFDIFF, ROOT

PAGE = ROOT / "docs" / "walkthrough.md"


@walkthrough.needs_its_programs
@walkthrough.needs_its_input
def test_the_walkthrough_finds_the_calls_of_strlen(tmp_path):
    printed = walkthrough.follow(PAGE, PROFDIFF, tmp_path)
    # The loop's condition runs once for each character of a line, and once more at its end.
    text = walkthrough.INPUT.read_bytes()
    calls = len(text) + text.count(b"\n")
    assert re.search(rf"strlen\w* {calls:,} times", printed["profdiff before after --limit 2"])
    assert f"{calls:,} times" in PAGE.read_text()


def test_the_page_gives_the_program_that_is_in_examples():
    assert f"<<'END'\n{(ROOT / 'examples/wordfreq.c').read_text()}END\n" in PAGE.read_text()
