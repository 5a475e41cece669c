"""What pytest needs: the `write` fixture, skipping for absent outside programs, and the closing line."""

import shutil

import pytest


@pytest.fixture
def write(tmp_path):
    """write(name, text or bytes) makes a file in the test's own folder and gives its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        for program in marker.args:
            if not shutil.which(program):
                pytest.skip(f"{program} is not installed; scripts/test --all installs it")


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors, skipped = (
            len(reporter.stats.get(outcome, [])) for outcome in ("passed", "failed", "error", "skipped")
        )
        if skipped:
            print(f"{skipped} tests were skipped, for the reasons above")
        print(f"{passed} passed, {failed + errors} failed")
