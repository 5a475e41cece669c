"""Reads and works an open picture as a user does: by its text, its pixels, the mouse and the keys."""

import json
import re
from collections import namedtuple
from contextlib import contextmanager
from pathlib import Path

import pytest

LEVEL_HEIGHT = 19

# The stacks of the `pair` fixture.
BASE = {"main;legacy": 100, "main;parse;hash": 100, "main;parse;lex": 100, "main;render": 200}
HEAD = {"main;parse;hash": 700, "main;parse;lex": 100, "main;render": 200}

# Go's parser under perf, four runs a side. In the head, scanIdentifier makes its string with fmt.Sprintf.
GO_PARSER = [Path(__file__).parent / "goparser" / side for side in ("base", "head")]
GO_CAUSE = "bench/scanner.(*Scanner).scanIdentifier"

UNITS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9, "%": 1, "": 1}

# Whole part, decimals and unit. The start of an interval has the unit of its end.
NUMBER = re.compile(r"(?<![\w.])([-+]?\d[\d,]*)(?:\.(\d+))?(?=(?: to \S+?)?(?: ?(ns|us|ms|s|%))?(?![\w.,]*\w))")

in_both_browsers = pytest.mark.parametrize(
    "browser", ["chromium", pytest.param("firefox", marks=pytest.mark.needs("firefox-esr"))], indirect=True
)

Box = namedtuple("Box", "name tag level x width lines")


def find(selector):
    return f"document.querySelector({json.dumps(selector)})"


def each(browser, selector, expression):
    """The expression's value for each element `e`."""
    return browser.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => {expression})")


def text(browser, selector):
    return " ".join(browser.evaluate(f"{find(selector)}.innerText").split())


def texts(browser, selector):
    return each(browser, selector, "e.textContent")


def printed(words):
    """The numbers in a text, times in nanoseconds. Each equals whatever would be rounded to it."""
    return [
        pytest.approx(
            float(f"{whole.replace(',', '')}.{decimals}") * UNITS[unit], abs=0.5001 * UNITS[unit] / 10 ** len(decimals)
        )
        if (whole, decimals) != ("0", "")
        else 0
        for whole, decimals, unit in NUMBER.findall(words)
    ]


def await_redraw(browser):
    """A page learns of a new size or scroll position in the next frame, and draws itself again in the one after."""
    browser.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def bounds(browser, element):
    browser.evaluate(f"{element}.scrollIntoView({{block: 'center'}})")
    return browser.evaluate(f"{element}.getBoundingClientRect().toJSON()")


def is_in_sight(browser, selector):
    """Whether the window shows all of the element's height, with nothing over its middle."""
    return browser.evaluate(f"""((e) => {{
        const {{left, width, top, bottom}} = e.getBoundingClientRect();
        const shown = document.elementFromPoint(left + width / 2, (top + bottom) / 2);
        return top >= -1 && bottom <= innerHeight + 1 && e.contains(shown);
    }})({find(selector)})""")


def has_focus(browser, selector):
    return browser.evaluate(f"document.activeElement.matches({json.dumps(selector)})")


def click(browser, element):
    area = bounds(browser, element)
    browser.click(area["x"] + area["width"] / 2, area["y"] + area["height"] / 2)


def show_all(browser, selector):
    """Presses each "Show more" under the selector until nothing is left."""
    buttons = f"[...document.querySelectorAll({json.dumps(selector + ' .more:not([hidden])')})]"
    while browser.evaluate(f"{buttons}.filter((e) => /^Show more/.test(e.innerText)).map((e) => e.click()).length"):
        pass


@contextmanager
def changing(browser):
    """Waits for the change of view that the block asks for. The URL changes last."""
    before = browser.evaluate("location.hash")
    yield
    browser.wait_for(f"location.hash !== {json.dumps(before)}")


def change(browser, selector):
    with changing(browser):
        click(browser, find(selector))


def press(browser, *keys):
    """Each of the keys changes the view."""
    for key in keys:
        with changing(browser):
            browser.press(key)


def choose(browser, key, value):
    menu = find(f"select#{key}")
    with changing(browser):
        browser.evaluate(f"({menu}.value = {json.dumps(value)}, {menu}.dispatchEvent(new Event('change')))")


def table(browser, selector="#table"):
    cells = "[...e.cells].map((cell) => (cell.querySelector('button') || cell).textContent)"
    return each(browser, f"{selector} tbody tr", cells)


def named(name, selector="#table"):
    """The button of the function of that name."""
    return f"[...document.querySelectorAll('{selector} button.name')].find((e) => e.textContent === {json.dumps(name)})"


def select(browser, name, selector="#table"):
    with changing(browser):
        click(browser, named(name, selector))


def chosen(browser):
    return browser.evaluate(f"{find('#details:not([hidden]) h2')}?.textContent ?? null")


def boxes(browser, graph):
    """What the tooltips tell as the mouse sweeps each level of a canvas. Places are shares of its width."""
    found = browser.evaluate(f"""((canvas, tooltip) => {{
        const area = canvas.getBoundingClientRect(), found = [];
        for (let level = 0; (level + 1) * {LEVEL_HEIGHT} <= area.height; level++) {{
            for (let x = 1; x < area.width; x += 3) {{
                const clientY = area.top + (level + 0.5) * {LEVEL_HEIGHT};
                canvas.dispatchEvent(new PointerEvent('pointermove', {{clientX: area.left + x, clientY}}));
                const box = !tooltip.hidden && [...canvas.parentNode.querySelectorAll('.cursor')]
                    .map(({{style}}) => ({{x: parseFloat(style.left), width: parseFloat(style.width) + 1}}))
                    .findLast((each) => each.x <= x + 0.01);
                if (box) {{
                    const [name, ...lines] = [...tooltip.querySelectorAll('p:not(.place)')].map((e) => e.textContent);
                    const tag = tooltip.querySelector('.tag')?.dataset.word ?? '';
                    found.push([name, tag, level, box.x / area.width, box.width / area.width, lines]);
                    x = Math.max(x, box.x + box.width - 2);
                }}
            }}
        }}
        canvas.dispatchEvent(new PointerEvent('pointerleave'));
        return found;
    }})({find(f'#graph-{graph} canvas')}, {find('#tooltip')})""")
    return [Box(*box) for box in found]


def levels(browser, graph):
    """The names in each level of a canvas from its top, with spaces between them."""
    found = boxes(browser, graph)
    return [" ".join(box.name for box in found if box.level == level) for level in sorted({b.level for b in found})]


def box_named(browser, graph, name):
    return next(box for box in boxes(browser, graph) if box.name == name)


def spot(browser, graph, name):
    """The middle of the first box of that name, in the window."""
    box, area = box_named(browser, graph, name), bounds(browser, find(f"#graph-{graph} canvas"))
    return area["x"] + (box.x + box.width / 2) * area["width"], area["y"] + (box.level + 0.5) * LEVEL_HEIGHT


def click_box(browser, graph, name):
    with changing(browser):
        browser.click(*spot(browser, graph, name))


def pixel(browser, graph, share, y):
    """Red, green, blue and alpha at that share of a canvas's width."""
    # Graphs out of sight are painted by a timer, which is due before this one.
    browser.evaluate("new Promise((done) => setTimeout(done, 100))")
    return browser.evaluate(f"""((source, pen) => {{
        pen.drawImage(source, -Math.round({share} * source.width), -{y});
        return [...pen.getImageData(0, 0, 1, 1).data];
    }})({find(f'#graph-{graph} canvas')}, new OffscreenCanvas(1, 1).getContext('2d'))""")


def fill_of(browser, graph, name):
    """Near the box's right end, clear of its label and its frame."""
    box = box_named(browser, graph, name)
    return pixel(browser, graph, box.x + 0.9 * box.width, box.level * LEVEL_HEIGHT + 3)


def drawn_boxes(part):
    """Selects the boxes of an SVG's graph, or of all lanes of a timeline's side."""
    return f"#{part}.graph g, #{part} .graph g"


def box(part, name):
    groups = f"[...document.querySelectorAll('{drawn_boxes(part)}')]"
    return f"{groups}.find((e) => e.textContent.startsWith('{name}\\n'))"


def widths(browser, part):
    """Of the boxes that show."""
    name, size = "e.textContent.split('\\n')[0]", "e.getBoundingClientRect().width && e.children[1].getBBox().width"
    return {name: round(width) for name, width in each(browser, drawn_boxes(part), f"[{name}, {size}]") if round(width)}


def hue(color):
    red, green, blue = color[:3]
    if min(red, blue) > green + 30:
        return "purple"
    if green > max(red, blue) + 15:
        return "green"
    return "orange" if red > blue + 30 else "blue" if blue > red + 30 else "grey"
