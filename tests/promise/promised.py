"""What release 7b10c42 offers to scripts. A later build may add to it, and may change nothing in it."""

import tomllib
from pathlib import Path

PROMISED = tomllib.loads((Path(__file__).parent / "release-7b10c42.toml").read_text())
