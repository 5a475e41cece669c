"""Writes 1,500 records as YAML and reads them back."""

import yaml  # type: ignore[import]

records = [
    {"name": f"item {n}", "tags": ["a", "b", str(n)], "size": n * 1.5, "note": "some words " * 4} for n in range(1500)
]
yaml.safe_load(yaml.safe_dump(records))
