"""The page as a whole: its choices, its table, and text from profiles."""

import pytest
from pages import (
    BASE, GO_CAUSE, GO_PARSER, box_named, change, changing, choose, chosen, click_box, each, fill_of, find,
    in_both_browsers, is_in_sight, levels, named, select, table, text, texts,
)
from profiles import folded
from tool import ask, run

pytestmark = pytest.mark.needs("chromium")


@in_both_browsers
def test_a_real_pair_opens_on_its_cause(browser, show):
    show(*GO_PARSER)
    assert text(browser, "#causes .name") == chosen(browser) == GO_CAUSE
    assert "fmt.Sprintf" in levels(browser, "callees")[1].split()
    for part in ("#totals", "#causes li", "#sandwich", "#details .total .dots"):
        assert is_in_sight(browser, part), part
    assert browser.evaluate("scrollY") == 0


@pytest.mark.parametrize("length", ["870ns", "12.34us", "999.7us", "56ms", "99.99ms", "1234.5s"])
def test_times_read_as_in_the_terminal(browser, show, pair, length):
    show("--time", length, pair[0])
    assert run("top", "--time", length, pair[0]).out.splitlines()[0].endswith(f":  {text(browser, '#totals')}")


def test_a_wrong_fragment_gives_the_plain_view(browser, show, pair):
    wrong = "#metric=x&subset=y&stretch=0_0_1_2&zoom=999&selected=999&sort=-z&shape=%&graphs=__proto__"
    show(*pair, fragment=wrong)
    assert levels(browser, "head") == ["all", "main", "parse render", "hash lex"]
    assert table(browser)[0][0] == "hash"


def test_columns_sort_both_ways(browser, show, pair):
    browser.emulate(2000)
    show(*pair, fragment="#selected=none")
    for key, first in [("base-total", "main"), ("self-change", "hash"), ("self-change", "legacy"), ("name", "hash"),
                       ("name", "render")]:
        change(browser, f"th [value={key}]")
        assert table(browser)[0][0] == first


@in_both_browsers
def test_switching_the_metric_keeps_the_zoom(browser, show, pair):
    show("--base-time", "1s", "--head-time", "3s", *pair)
    assert text(browser, "#totals") == "1.00 s → 3.00 s"
    click_box(browser, "head", "parse")
    choose(browser, "metric", "samples")
    assert text(browser, "#totals") == "500 → 1,000"
    assert text(browser, "#band-head h3") == "Head 800"
    assert table(browser)[0][2:5] == ["100", "700", "+600"]


def test_one_profile(browser, show, pair):
    show(pair[1])
    assert text(browser, "#costliest") == "hash 700 70.0% render 200 20.0% lex 100 10.0%"
    assert table(browser)[0] == ["hash", "700", "70.0%", "700", "70.0%"]
    assert box_named(browser, "base", "lex").lines == ["total 100 (10.0%)", "self 100"]
    assert chosen(browser) is None


@in_both_browsers
def test_names_stay_text(browser, show, write):
    names = ["</script><script>console.log(1)</script>", "<img src=x>&lt", "<!--", "__proto__"]
    path = write("a", ";".join(names).encode() + b";bad\xff\x1b 1\n")
    show("--title", "</title><b>&", path, write("b", "other 2\n"), fragment="#graphs=base")
    assert {cells[0] for cells in table(browser)} == {*names, "bad\ufffd\\x1b", "other"}
    assert text(browser, "h1") == "</title><b>&"
    select(browser, names[1])
    assert chosen(browser) == names[1]
    assert levels(browser, "base")[1:5] == names
    browser.press("/", "<")
    browser.wait_for(find("#suggestions li"))
    assert set(texts(browser, "#suggestions code")) == set(names[:3])


def test_copying_a_name_leaves_out_its_tag(browser, show, pair):
    show(*pair)
    line = f"{named('legacy')}.parentNode"
    assert browser.evaluate(f"getComputedStyle({line}.querySelector('.tag'), '::after').content") == '"gone"'
    assert browser.evaluate(f"getSelection().selectAllChildren({line}), String(getSelection())").strip() == "legacy"


def test_the_glossary_explains_every_verdict_and_tag(browser, show, runs):
    show(*runs)
    words = {word for term in texts(browser, "#glossary dt") for word in term.split(", ")}
    assert words >= {"regressed", "improved", "suspect", "moved", "no evidence", "unconfirmed", "new", "gone"}
    assert all(each(browser, ".badge", "e.title"))


def test_warnings_are_on_the_page(browser, show, write):
    path = write("a", "My profile\n" + folded(BASE))
    show(path)
    assert ask("top", path)["warnings"][0]["message"] in text(browser, ".caution")


def test_the_theme_follows_the_system_until_one_is_chosen(browser, show, pair):
    browser.emulate(scheme="dark")
    show(*pair)
    dark = fill_of(browser, "head", "render")
    choose(browser, "theme", "light")
    assert dark[0] < 100 and fill_of(browser, "head", "render")[0] > 200


@in_both_browsers
def test_back_undoes_a_choice(browser, show, pair):
    show(*pair)
    select(browser, "render")
    select(browser, "lex")
    with changing(browser):
        browser.evaluate("history.back()")
    browser.wait_for(f"{find('#details h2')}.textContent === 'render'")
