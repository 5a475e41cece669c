"""Runs profdiff under caps on processor time and memory, which are far above what a sound run needs."""

import resource
import subprocess

import pytest
from tool import PROFDIFF, SANITIZER_OPTIONS

MIB = 1 << 20

# ASan reserves terabytes of address space and is several times slower.
IS_SANITIZED = b"__asan_init" in PROFDIFF.read_bytes()


def run_capped(*args, seconds=20, memory_mib=1024, stdin=b""):
    """The finished process, with `err` as text. It fails the test if it reached a cap or crashed."""

    def set_caps():
        cap = seconds * 10 if IS_SANITIZED else seconds
        resource.setrlimit(resource.RLIMIT_CPU, (cap, cap))
        if not IS_SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (memory_mib * MIB, memory_mib * MIB))

    # Each thread reserves address space of its own.
    command = [PROFDIFF, *map(str, args), "--jobs", "2"]
    done = subprocess.run(command, input=stdin, capture_output=True, env=SANITIZER_OPTIONS, preexec_fn=set_caps)
    done.err = done.stderr.decode(errors="replace")
    if done.returncode not in (0, 1, 2, 3) or "out of memory" in done.err:
        pytest.fail(f"exit {done.returncode} under the caps: {done.err}")
    return done


def capped_refusal(data, *options, **caps):
    done = run_capped("top", *options, "-", stdin=data, **caps)
    assert (done.returncode, done.stdout) == (2, b""), done.err
    return done.err
