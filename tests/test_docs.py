"""In the docs, `console` blocks print what they show, `sh` blocks use real options, and links lead somewhere."""

import re
import shlex

import pytest
from tool import ROOT, run
from transcripts import code_blocks, exchanges

PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

# These pages' commands need a setting of their own, which test_readme.py and test_walkthrough.py give them.
TESTED_APART = [ROOT / "README.md", ROOT / "docs" / "walkthrough.md"]

TRANSCRIPTS = [
    pytest.param(command, output, id=f"{page.name}: {command}")
    for page in PAGES
    if page not in TESTED_APART
    for _, block in code_blocks(page, "console")
    for command, output in exchanges(block)
]

COMMANDS = [
    pytest.param(line[line.index("profdiff "):], id=f"{page.name}: {line[:60]}")
    for page in PAGES
    for _, block in code_blocks(page, "sh")
    for line in re.sub(r",\n|\\\n", " ", block).splitlines()
    if re.search(r"(^|\| )profdiff ", line)
]


@pytest.mark.parametrize("command, output", TRANSCRIPTS)
def test_transcripts_are_true(command, output):
    program, *arguments = shlex.split(command)
    assert (program, run(*arguments, status=None, cwd=ROOT).out.strip()) == ("profdiff", output.strip())


@pytest.mark.parametrize("line", COMMANDS)
def test_examples_use_real_options_and_run_where_they_have_their_inputs(line, tmp_path):
    words = shlex.split(line, comments=True)[1:]
    words = words[: min([words.index(end) for end in ("--", "|", ">") if end in words], default=len(words))]
    is_command = re.search(rf"^  {re.escape(words[0])} ", run("--help").out, re.M)
    help = run(words[0] if is_command else "diff", "--help").out
    assert [word for word in words if word.startswith("-") and not re.search(rf" {word}[ ,\n]", help)] == []
    if any(word.startswith("examples/") for word in words):
        (tmp_path / "examples").symlink_to(ROOT / "examples")
        run(*words, cwd=tmp_path)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


def test_every_format_is_in_the_table():
    names = re.search(r"Formats, .*?:\n(.*?)\n\n", run("top", "--help").out, re.S)[1].replace(",", " ").split()
    assert sorted(re.findall(r"^\| \[`(.*?)`\]", (ROOT / "docs" / "formats.md").read_text(), re.M)) == sorted(names)
