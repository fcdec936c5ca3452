import json
from pathlib import Path

import pytest

from bayeslog.frontends.cli import main


class Commands:
    """Runs commands in an empty folder. `messages` is the last one's standard error."""

    def __init__(self, capsys):
        self._capsys = capsys
        self.messages = ""

    def write(self, name, *lines):
        Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")

    def text(self, command, status=0):
        found = main(command.split() if isinstance(command, str) else command)
        output, self.messages = self._capsys.readouterr()
        assert found == status, self.messages
        return output

    def json(self, command):
        return json.loads(self.text(f"{command} --json"), parse_constant=pytest.fail)

    def error(self, command):
        self.text(command, status=2)
        return self.messages


@pytest.fixture
def commands(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Commands(capsys)
