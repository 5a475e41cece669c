"""Every fixture, for the tests that all formats must pass. A new file in tests/fixtures/FORMAT/ joins them."""

import bz2
import gzip
import lzma
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from tool import FIXTURES

COMPRESSORS = {
    "gzip": lambda data: gzip.compress(data, mtime=0),
    "zstd": lambda data: subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout,
    "xz": lambda data: lzma.compress(data, preset=0),
    "bzip2": bz2.compress,
}


@dataclass(frozen=True)
class Fixture:
    path: Path

    def __str__(self):
        return f"{self.format}/{self.path.name}"

    @property
    def format(self):
        return self.path.parent.name

    @property
    def options(self):
        """What reading it needs: two-column folded stacks are never detected."""
        return ["--input-format", self.format] if self.format == "diff-folded" else []

    @property
    def data(self):
        """Its bytes, unpacked."""
        data = self.path.read_bytes()
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data

    @property
    def text(self):
        """Its text with LF line ends, or None for a binary format."""
        if b"\0" in self.data:
            return None
        try:
            return self.data.decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError:
            return None


ALL = [Fixture(path) for path in sorted(FIXTURES.glob("*/*")) if path.is_file()]
TEXTS = [fixture for fixture in ALL if fixture.text]


def each(fixtures):
    """Runs a test once for each, as its argument `fixture`."""
    return pytest.mark.parametrize("fixture", fixtures, ids=str)


def one_per_format(fixtures):
    return list({fixture.format: fixture for fixture in fixtures}.values())
