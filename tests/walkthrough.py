"""Follows docs/walkthrough.md in one shell, as its reader does, and compares the output with the page's."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tool import SANITIZER_OPTIONS
from transcripts import code_blocks, exchanges

INPUT = Path("/usr/share/common-licenses/GPL-3")
needs_its_programs = pytest.mark.needs("cc", "git", "valgrind")
needs_its_input = pytest.mark.skipif(not INPUT.exists(), reason=f"the walk-through reads Debian's {INPUT}")

# Instruction counts depend on the compiler, the C library and the processor. Line numbers and exit statuses do not.
UNSTABLE = [
    r"__strlen_\w+( and __ctype_tolower_loc)?",
    r"\d[\d,.]*%",
    r"[\d.]+ -> [\d.]+ each",
    r"\d+ regressions?",
    r"\d+([,.]\d+)+|\d{3,}",
]


def steps(page):
    """(commands, the output shown) for each `sh` block, which shows none, and each prompt of a `console` block."""
    for language, block in code_blocks(page, "sh", "console"):
        yield from exchanges(block) if language == "console" else [(block, "")]


def stable_lines(output):
    lines = (" ".join(re.sub("|".join(UNSTABLE), "#", line).split()) for line in output.splitlines())
    return [line for line in lines if line not in ("", "...")]


def follow(page, profdiff, home):
    """Runs the page's commands in the empty directory `home`, and gives {command: its standard output}."""
    commands, shown = zip(*steps(page))
    script = ""
    for number, (command, following) in enumerate(zip(commands, [*commands[1:], ""])):
        # A command may fail only if the page shows its status next. `&& true` hides it from -e, and keeps `$?`.
        ending = " && true" if following == "echo $?" else ""
        script += f"{{ {command}\n}} > ~/{number}.out{ending}\n"
    environment = {"HOME": home, "PATH": f"{profdiff.parent}:{os.environ['PATH']}", **SANITIZER_OPTIONS}
    done = subprocess.run(["bash", "-e", "-c", script], cwd=home, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr

    printed = [(home / f"{number}.out").read_text() for number in range(len(commands))]
    for command, expected, actual in zip(commands, shown, printed):
        # The page leaves lines out, and another processor can add some.
        remaining = iter(stable_lines(actual))
        missing = [line for line in stable_lines(expected) if line not in remaining]
        assert not missing, f"$ {command}\n{actual}\nThe page shows: {missing[0]}"
    return dict(zip(commands, printed))
