import shlex

import pytest
from promise_inputs import write_inputs
from tool import run


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("promise")

    def write_file(name, text):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
        return folder / name

    write_inputs(write_file)
    return folder


@pytest.fixture
def profdiff(inputs, tmp_path):
    """profdiff(LINE) runs a command line in the test's own folder, which has links to the inputs."""
    for path in inputs.iterdir():
        (tmp_path / path.name).symlink_to(path)
    return lambda line, **options: run(*shlex.split(line), cwd=tmp_path, **options)
