"""Reads and works an open picture as a user does: by its text, its pixels, the mouse and the keys."""

import json

LEVEL_HEIGHT = 19


def find(selector):
    return f"document.querySelector({json.dumps(selector)})"


def each(browser, selector, expression):
    """The expression's value for each element `e`."""
    return browser.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => {expression})")


def text(browser, selector):
    return " ".join(browser.evaluate(f"{find(selector)}.innerText").split())


def bounds(browser, element):
    browser.evaluate(f"{element}.scrollIntoView({{block: 'center'}})")
    return browser.evaluate(f"{element}.getBoundingClientRect().toJSON()")


def click(browser, element):
    area = bounds(browser, element)
    browser.click(area["x"] + area["width"] / 2, area["y"] + area["height"] / 2)


def show_all(browser, selector):
    """Presses each "Show more" under the selector until nothing is left."""
    button = find(f"{selector} .more:not([hidden])")
    browser.evaluate(f"while ({button}) {button}.click()")


def settle(browser, fragment):
    """The URL changes last, so the page is ready once it has this."""
    browser.wait_for(f"location.hash.includes({json.dumps(fragment)})")


def choose(browser, key, value):
    menu = find(f"select#{key}")
    browser.evaluate(f"{menu}.value = {json.dumps(value)}, {menu}.dispatchEvent(new Event('change'))")
    settle(browser, f"{key}=")


def table(browser, selector="#functions"):
    cells = "[...e.cells].map((cell) => (cell.querySelector('button') || cell).textContent)"
    return each(browser, f"{selector} tbody tr", cells)


def select(browser, name):
    buttons = "[...document.querySelectorAll('#functions tbody button')]"
    click(browser, f"{buttons}.find((e) => e.textContent === {json.dumps(name)})")
    browser.wait_for(f"{find('#details h2 code')}?.textContent === {json.dumps(name)}")


def spot(browser, graph, share, level):
    """The point at that share of a canvas's width, in that level from its top."""
    area = bounds(browser, find(f"#graph-{graph} canvas"))
    return area["x"] + share * area["width"], area["y"] + (level + 0.5) * LEVEL_HEIGHT


def hover(browser, graph, share, level):
    """The name of the box there, or None."""
    browser.move(*spot(browser, graph, share, level))
    return browser.evaluate(f"{find('#tooltip')}.hidden ? null : {find('#tooltip code')}.textContent")


def pixel(browser, graph, share, level):
    """Red, green, blue and alpha at the upper edge of a level, clear of its label."""
    # Graphs out of sight are painted by a timer, which is due before this one.
    browser.evaluate("new Promise((done) => setTimeout(done, 100))")
    return browser.evaluate(f"""{{
        const source = {find(f'#graph-{graph} canvas')};
        const pen = new OffscreenCanvas(1, 1).getContext('2d');
        pen.drawImage(source, -Math.round({share} * source.width), -{level * LEVEL_HEIGHT + 1});
        [...pen.getImageData(0, 0, 1, 1).data];
    }}""")


def drawn_boxes(part):
    """Selects the boxes of an SVG's graph, or of all lanes of a timeline's side."""
    return f"#{part}.graph g, #{part} .graph g"


def box(part, name):
    boxes = f"[...document.querySelectorAll('{drawn_boxes(part)}')]"
    return f"{boxes}.find((e) => e.textContent.startsWith('{name}\\n'))"


def widths(browser, part):
    name = "e.textContent.split('\\n')[0]"
    pairs = each(browser, drawn_boxes(part), f"[{name}, Math.round(e.children[1].getBoundingClientRect().width)]")
    return {name: width for name, width in pairs if width}


def hue(color):
    red, _, blue = color[:3]
    return "orange" if red > blue + 30 else "blue" if blue > red + 30 else "grey"
