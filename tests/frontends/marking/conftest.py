import io
import json
import zipfile
from pathlib import Path

import pytest

from bayeslog.frontends.cli import main


class Course:
    """An instructor's folder. `messages` is the last command's standard error."""

    def __init__(self, capsys):
        self._capsys = capsys
        self.messages = ""

    def save(self, name, content):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
                for member, data in content.items():
                    archive.writestr(member, data)
            content = packed.getvalue()
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def run(self, *arguments, status=0):
        found = main(arguments)
        output, self.messages = self._capsys.readouterr()
        assert found == status, self.messages
        return output

    def mark(self, handout, submissions, *options, name="hw.txt"):
        """Each student's JSON, by name."""
        for file, content in submissions.items():
            self.save(f"class/{file}", content)
        output = self.run("mark", self.save(name, handout), "class", "--json", *options)
        return {each["student"]: each for each in json.loads(output)["students"]}

    def points(self, *arguments, **options):
        return {name: each["right"] for name, each in self.mark(*arguments, **options).items()}


@pytest.fixture
def course(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Course(capsys)
