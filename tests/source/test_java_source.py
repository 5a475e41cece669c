"""Causes in Java: which method is blamed, and how its file is found when a recording names only classes."""

import random

import pytest
from profiles import causes
from readers.jfr_file import Chunk, frame
from tool import ask, warning_codes

pytestmark = pytest.mark.needs("git")

SOURCE = """package com.shop;

public class Cart {
    void main() {
        save();
        each(item -> item.price());
        each(item -> item.weigh());
    }

    void save() {
        json.write(items);
    }
}

final class Helper {
    void pack() {
        fold();
    }
}
"""
MAIN = frame("com/shop/Cart", "main", line=5)
SAVE = frame("com/shop/Cart", "save", line=11)
WRITE = frame("org/json/Writer", "write", line=80)
APPEND = frame("java/lang/StringBuilder", "append", line=9)


def record(write, side, stacks):
    """Five runs, with steady work beside the given (frames, samples)."""
    draw = random.Random(side)
    steady = [([frame("com/shop/Cart", f"steady{index}")], 400) for index in range(6)]
    for index in range(5):
        chunk = Chunk()
        for frames, count in steady + stacks:
            chunk.sample(*frames, times=round(count * draw.uniform(0.98, 1.02)))
        path = write(f"{side}/{index}.jfr", bytes(chunk))
    return path.parent


def compare(write, base, head, sources=None, path="src/main/java/com/shop/Cart.java"):
    options = []
    for side, text in zip(("base", "head"), sources or ()):
        write(f"{side}-source/{path}", text)
        options += [f"--{side}-source", write(f"{side}-source/README", "shop").parent]
    return ask("diff", record(write, "base", base), record(write, "head", head), *options)


def place(cause):
    return cause["name"], cause["source"]["file"], cause["source"]["line"], cause["source"]["edited"]


@pytest.mark.parametrize("platform", [APPEND, frame("kotlin/text/Regex", "find"), frame("", "itable stub", "()L;"),
                                      frame("javax/xml/stream/XMLInputFactory", "newInstance")])
def test_the_platforms_cost_goes_to_the_caller(write, platform):
    document = compare(write, *([([MAIN, SAVE, platform], count)] for count in (300, 900)))
    assert causes(document) == [("regressed", "com.shop.Cart.save()")] and document["causes"][0]["kind"] == "library"


TWICE = [[([MAIN, SAVE, WRITE], count), ([MAIN, SAVE, WRITE, APPEND], count)] for count in (200, 400)]


def test_an_edited_caller_of_a_library_is_the_cause_and_the_library_needs_no_source(write):
    document = compare(write, *TWICE, sources=[SOURCE, SOURCE.replace("write(items)", "write(items, items)")])
    assert [place(cause) for cause in document["causes"]] == [
        ("com.shop.Cart.save()", "src/main/java/com/shop/Cart.java", 11, True)]
    assert warning_codes(document) == []


def test_a_library_that_slowed_down_under_unedited_callers_is_the_cause(write):
    assert causes(compare(write, *TWICE, sources=[SOURCE, SOURCE])) == [("regressed", "org.json.Writer.write()")]


def test_a_bridge_is_not_edited_with_its_class(write):
    bridge = frame("com/shop/Cart", "accept", "(Ljava/lang/Object;)V", line=3, modifiers=0x1041)
    sides = ([([MAIN, bridge, SAVE], count)] for count in (300, 900))
    document = compare(write, *sides, sources=[SOURCE, SOURCE.replace("        save();", "        save(); save();")])
    assert causes(document) == [("regressed", "com.shop.Cart.main()")]


@pytest.mark.parametrize("owner, path", [
    ("com/shop/Helper", "src/main/java/com/shop/Cart.java"),
    ("com/shop/Cart$Item$1", "src/Cart.java"),
    ("com/shop/CartKt", "app/src/main/kotlin/Cart.kt"),
    ("com/shop/Helper$", "com/shop/package.scala"),
])
def test_a_class_is_found_by_its_declaration(write, owner, path):
    write("head-source/other/Helper.java", SOURCE.replace("com.shop", "other"))
    sides = ([([frame(owner, "pack", line=17)], count)] for count in (300, 900))
    document = compare(write, *sides, sources=[SOURCE, SOURCE.replace("fold()", "fold(3)")], path=path)
    assert [place(cause)[1:] for cause in document["causes"]] == [(path, 17, True)]


def test_a_class_of_the_same_project_without_source_is_missed(write):
    sides = ([([MAIN, frame("com/shop/db/Store", "put", line=3)], count)] for count in (300, 900))
    (warning,) = compare(write, *sides, sources=[SOURCE, SOURCE])["warnings"]
    assert warning["code"] == "missing-source" and "com/shop/db/Store.java" in warning["message"]


def test_renumbered_lambdas_are_paired(write):
    def lambdas(first):
        def body(number, callee):
            return [MAIN, frame("com/shop/Cart", f"lambda$main${number}", "(Lcom/shop/Item;)V"),
                    frame("com/shop/Item", callee)]

        return [(body(first, "price"), 200), (body(first, "price")[:2], 100),
                (body(first + 1, "weigh"), 800), (body(first + 1, "weigh")[:2], 500)]

    document = compare(write, lambdas(0), lambdas(1))
    assert causes(document) == []
    assert [row["name"] for row in document["functions"] if row["presence"] != "both"] == []
