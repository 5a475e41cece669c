"""Reads commands, and the output that is shown for them, from the code blocks of a Markdown page."""

import re


def code_blocks(page, *languages):
    """(language, text) of each block in one of these languages, in the page's order."""
    return re.findall(rf"^```({'|'.join(languages)})\n(.*?)^```", page.read_text(), re.S | re.M)


def exchanges(console_block):
    """(command, output) for each `$ ` prompt. A backslash at the end of a line continues the command."""
    return re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", console_block, re.M)
