"""Runs the profdiff under test, which $PROFDIFF names."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
PROFDIFF = Path(os.environ.get("PROFDIFF", ROOT / "build" / "profdiff"))

# A sanitizer's report must not pass for one of our own exit statuses.
SANITIZER_OPTIONS = {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1"}


def run(*args, status=0, stdin=b"", env=None, cwd=None, timeout=120):
    """The finished process, with `stdout` in bytes and `out` and `err` as text. `status` None accepts any."""
    done = subprocess.run(
        [PROFDIFF, *map(str, args)],
        input=stdin,
        capture_output=True,
        env={**os.environ, **SANITIZER_OPTIONS, **(env or {})},
        cwd=cwd,
        timeout=timeout,
    )
    done.out, done.err = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    assert status is None or done.returncode == status, f"exit {done.returncode}: {done.err}{done.out[:2000]}"
    return done


def ask(command, *args, **options):
    """A command's JSON."""
    return json.loads(run(command, "--json", *args, **options).stdout)


def refusal(*args, **options):
    """The message of a command that must fail with status 2 and print no result."""
    done = run(*args, status=2, **options)
    assert done.stdout == b""
    return done.err


def row(document, name):
    """The one function of that name."""
    (found,) = [function for function in document["functions"] if function["name"] == name]
    return found


def figures(document, *fields):
    """{name: (self, total)} of a `top` or `calls` document, or the given fields; one field stands alone."""
    fields = fields or ("self", "total")
    table = {f["name"]: tuple(f[field] for field in fields) for f in document["functions"]}
    assert len(table) == len(document["functions"]), "names are not unique"
    return {name: values[0] if len(fields) == 1 else values for name, values in table.items()}


def warning_codes(document):
    return [warning["code"] for warning in document["warnings"]]
