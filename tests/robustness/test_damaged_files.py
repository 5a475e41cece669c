"""Damage gives a result or a clear error, never a crash or a hang. `scripts/test --sanitize` adds memory errors."""

import json
import random
import re

import pytest
from fixture_files import ALL, COMPRESSORS, TEXTS, each, one_per_format
from tool import FIXTURES, ROOT, ask, refusal, run, warning_codes

CUTS = 8
CORRUPTIONS = 12
IMPOSSIBLE_NUMBERS = ["nan", "inf", "1e999", "9" * 30, str(2**64)]
FINDINGS = sorted((ROOT / "tests" / "fuzz" / "findings").glob("*/*"))

STACKS = "".join(f"main;task_{index % 97};step_{index} 1\n" for index in range(20000)).encode()


def survive(data, *options, command="top"):
    """The command's JSON, or None for a refusal that names the input."""
    done = run(command, "--json", *options, "-", stdin=data, status=None, timeout=30)
    if done.returncode == 0:
        return json.loads(done.stdout, parse_constant=pytest.fail)
    assert done.returncode == 2, done.err
    assert done.stdout == b"" and "standard input" in done.err, done.err
    return None


def corrupt(data, draw):
    at = draw.randrange(len(data))
    size = draw.choice([1, 4, 40])
    other = draw.randrange(len(data))
    replacements = [
        bytes([data[at] ^ 1 << draw.randrange(8)]) + data[at + 1:at + size],
        draw.randbytes(size),
        b"\xff" * size,
        b"\0" * size,
        b"",
        data[other:other + size] + data[at:at + size],
    ]
    return data[:at] + draw.choice(replacements) + data[at + size:]


@each(ALL)
def test_cuts(fixture):
    draw = random.Random(str(fixture))
    for _ in range(CUTS):
        survive(fixture.data[:draw.randrange(len(fixture.data))], *fixture.options)


@each(ALL)
def test_corruptions(fixture):
    draw = random.Random(str(fixture))
    for turn in range(CORRUPTIONS):
        # Naming the format lets damage to a signature reach the reader.
        options = ["--input-format", fixture.format] if turn % 2 else fixture.options
        survive(corrupt(fixture.data, draw), *options, command=["top", "calls", "tree"][turn % 3])


@each(TEXTS)
def test_impossible_numbers_never_become_costs(fixture):
    """One that stands in a name or an ignored field may pass. The fixtures' own costs are below 10^15."""
    draw = random.Random(str(fixture))
    numbers = list(re.finditer(r"(?<![\w.])\d+(\.\d+)?(?![\w.])", fixture.text))
    for impossible in IMPOSSIBLE_NUMBERS:
        number = draw.choice(numbers)
        text = fixture.text[:number.start()] + impossible + fixture.text[number.end():]
        document = survive(text.encode(), *fixture.options)
        assert document is None or abs(document["total"] or 0) < 1e15, f"{impossible} at {number.start()}"


def test_there_are_findings():
    """pytest would skip the next test for an empty list."""
    assert FINDINGS


@pytest.mark.parametrize("path", FINDINGS, ids=[f"{path.parent.name}/{path.name}" for path in FINDINGS])
def test_findings_of_the_fuzzer(path):
    options = [] if path.parent.name == "detect" else ["--input-format", path.parent.name]
    documents = [
        survive(path.read_bytes(), *options, command="tree"),
        survive(path.read_bytes(), *options, "--by", "line"),
    ]
    if path.name.startswith("crafted-"):
        assert documents == [None, None]


@pytest.mark.parametrize("compression", COMPRESSORS)
def test_cut_compressed_data_never_passes_for_whole(compression):
    packed = COMPRESSORS[compression](STACKS)
    draw = random.Random(compression)
    for size in [len(packed) - 1, len(packed) - 4, len(packed) - 8, *(draw.randrange(len(packed)) for _ in range(8))]:
        document = survive(packed[:size])
        assert document is None or "cut-short" in warning_codes(document), size


@pytest.mark.parametrize("compression", COMPRESSORS)
def test_a_cut_in_a_later_stream_never_passes_for_whole(compression):
    packed = COMPRESSORS[compression](STACKS)
    for size in [1, 3, 9, 20, len(packed) // 2]:
        document = survive(packed + packed[:size])
        assert document is None or "cut-short" in warning_codes(document), size


def flip_checksum(compression, packed):
    """Only the stored checksum changes, so the data itself still unpacks."""
    if compression == "xz":
        index_size = (int.from_bytes(packed[-8:-4], "little") + 1) * 4
        at = -12 - index_size - 1
    else:
        at = {"gzip": -8, "zstd": -1, "bzip2": 10}[compression]
    damaged = bytearray(packed)
    damaged[at] ^= 1
    return bytes(damaged)


@pytest.mark.parametrize("compression", COMPRESSORS)
def test_a_wrong_checksum_is_an_error(compression):
    """Also for a reader that has no need of its input's last bytes."""
    for data in [STACKS, *(fixture.data for fixture in one_per_format(ALL) if not fixture.options)]:
        assert "damaged" in refusal("top", "-", stdin=flip_checksum(compression, COMPRESSORS[compression](data)))


@pytest.mark.parametrize(
    "name, last_bytes",
    [
        ("yappi.callgrind", b"\n\nfl=(25)\nfn=("),
        ("parts.callgrind", b"part: 2\nthread: 1\n\ndesc: Timera"),
        ("xdebug-appended.callgrind", b"========\nversion: 1\ncreator: x"),
    ],
)
def test_a_cut_between_the_costs_of_a_callgrind_file_is_noticed(name, last_bytes):
    data = (FIXTURES / "callgrind" / name).read_bytes()
    cut = data[:data.rindex(last_bytes) + len(last_bytes)]
    assert warning_codes(ask("top", "-", stdin=cut)) == ["cut-short"]
