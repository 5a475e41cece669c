"""JSON and CSV keep the release's fields, types, values and columns."""

import csv
import json
from collections import defaultdict

import pytest
from promise_inputs import DOCUMENTS
from promised import PROMISED

TYPES = {dict: "object", list: "list", str: "string", int: "number", float: "number", bool: "boolean"}


def gather(value, path, found):
    """Lists every value under its path. The nodes of a tree share one path, whatever their depth."""
    found[path].append(value)
    if isinstance(value, dict):
        for name, member in value.items():
            gather(member, f"{path}.{name}".lstrip("."), found)
    elif isinstance(value, list):
        for item in value:
            gather(item, path.removesuffix("[].children") + "[]", found)


def outputs(profdiff, document, style):
    for line in DOCUMENTS[document]:
        done = profdiff(f"{line} {style}", status=None)
        assert done.returncode in (0, 1, 3), f"{line}: {done.err}"
        yield done.out


def values_by_path(profdiff, document):
    found = defaultdict(list)
    for output in outputs(profdiff, document, "--json"):
        gather(json.loads(output), "", found)
    return found


def types_at(path, found):
    types = {"null" if value is None else TYPES[type(value)] for value in found[path]}
    parent, _, name = path.rpartition(".")
    if not name.endswith("[]") and any(name not in each for each in found[parent] if isinstance(each, dict)):
        types.add("absent")
    return types


@pytest.mark.parametrize("document", PROMISED["json"])
def test_json(profdiff, document):
    found = values_by_path(profdiff, document)
    broken = []
    for path, text in PROMISED["json"][document].items():
        promised, types = set(text.split(" or ")), types_at(path, found)
        if not promised - {"null", "absent"} <= types <= promised or not types:
            broken.append(f"{path} was {text}, and is {' or '.join(sorted(types)) or 'gone'}")
    for path, values in PROMISED["values"][document].items():
        broken += [f"{path} is never {value}" for value in values if value not in found[path]]
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize("document", PROMISED["csv"])
def test_csv_columns_keep_their_places(profdiff, document):
    promised = PROMISED["csv"][document].split()
    for output in outputs(profdiff, document, "--csv"):
        assert next(csv.reader(output.splitlines()))[:len(promised)] == promised


@pytest.mark.parametrize("document", PROMISED["csv-values"])
def test_csv_values(profdiff, document):
    rows = [row for output in outputs(profdiff, document, "--csv") for row in csv.DictReader(output.splitlines())]
    for column, values in PROMISED["csv-values"][document].items():
        assert {row[column] for row in rows} >= set(values)
