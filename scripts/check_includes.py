#!/usr/bin/env python3
"""Fails if one of the given files under src/ includes a header from a later folder. Data moves one way."""

import re
import sys
from pathlib import Path

FOLDERS = (
    "base input model symbols read formats recording identity source store runs stats query causes compare "
    "history output compat record bisect cli"
).split()


def backward_includes(path: Path) -> list[str]:
    allowed = FOLDERS[: FOLDERS.index(path.parts[1]) + 1]
    headers = re.findall(r'^#include "(\w+/[^"]+)"', path.read_text(), re.MULTILINE)
    return [f"{path}: includes {header}" for header in headers if header.split("/")[0] not in allowed]


def main() -> int:
    faults = [fault for name in sys.argv[1:] for fault in backward_includes(Path(name))]
    if faults:
        print(*faults, f"A folder includes only those before it: {', '.join(FOLDERS)}", sep="\n", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
