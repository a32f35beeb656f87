"""Follows a page's examples in the current folder, as a reader would.

- In a `console` block, a command follows `$ `, and the lines below it are its output and its warnings.
  It must exit with 0, unless the next command is `echo $?`.
- `$ cat FILE`, for a file that does not exist yet, shows the reader what to put in it. So it writes that file.
- A command that ends in `&` serves on a port, and is stopped at the end of the page.
- A `pycon` block is a doctest, and a `python` block prints nothing. A page's blocks share their variables.

In shown output, `...` stands for any text, and the amount of white space does not count.
"""

import doctest
import io
import re
import shlex
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner

from odmiana.cli import main
from tests.manual.pages import Block

LENIENCE = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
DEFAULT_PORTS = {"serve": "8000", "proxy": "9280"}
TIMEOUT = 60

# Warming up only fills caches, and would take most of these tests' time.
_WITHOUT_WARM_UP = "import odmiana; odmiana.Rewriter.warm_up = lambda self: None; import odmiana.__main__"
_COMMAND = re.compile(r"^\$ ((?:.*[\\|]\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
_ODMIANA = re.compile(r"(?:(?P<feeder>.*)\|\s+)?odmiana (?P<arguments>.*?)(?: > (?P<file>\S+))?", re.DOTALL)


class Reader(ExitStack):
    """`stand_ins` maps a pattern in the examples, such as a server's address, to what takes its place here."""

    def __init__(self, stand_ins: dict[str, str] | None = None) -> None:
        super().__init__()
        self._ports = {command: _free_port() for command in DEFAULT_PORTS}
        ports = {rf"(?<=:){DEFAULT_PORTS[command]}\b": str(port) for command, port in self._ports.items()}
        self._stand_ins = (stand_ins or {}) | ports
        self._variables: dict[str, object] = {}
        self._status = 0
        self.enter_context(patch("odmiana.Rewriter.warm_up"))

    def follow(self, examples: list[Block]) -> list[str]:
        """Run the examples in order, and describe each one that does not do what the page shows."""
        run = {"console": self._console, "pycon": self._doctest, "python": self._script}
        return [fault for language, text in examples for fault in run[language](self._localised(text))]

    def _localised(self, text: str) -> str:
        for pattern, stand_in in self._stand_ins.items():
            text = re.sub(pattern, stand_in, text)
        return text

    def _script(self, text: str) -> list[str]:
        with redirect_stdout(io.StringIO()) as output:
            exec(text, self._variables)
        return _differences(text, "", output.getvalue())

    def _doctest(self, text: str) -> list[str]:
        test = doctest.DocTestParser().get_doctest(text, self._variables, "the page", None, 0)
        report: list[str] = []
        doctest.DocTestRunner(verbose=False, optionflags=LENIENCE).run(test, out=report.append, clear_globs=False)
        self._variables = test.globs
        return report if test.examples else [f"no prompt in:\n{text}"]

    def _console(self, text: str) -> list[str]:
        if not text.startswith("$ "):
            return [f"no prompt at the start of:\n{text}"]
        steps = _COMMAND.findall(text)
        faults = []
        for (command, shown), (following, _) in zip(steps, [*steps[1:], ("", "")], strict=True):
            self._status, output = self._run(command.replace("\\\n", ""), shown)
            faults += _differences(command, shown, output)
            if self._status and following != "echo $?":
                faults.append(f"{command}\nexited with {self._status}")
        return faults

    def _run(self, command: str, shown: str) -> tuple[int, str]:
        if command == "echo $?":
            return 0, f"{self._status}\n"
        if (file := re.fullmatch(r"cat (\S+)", command)) and not Path(file[1]).exists():
            Path(file[1]).write_text(shown, encoding="utf-8")
        if command.endswith("&"):
            return self._serve(shlex.split(command)[1:-1])
        if parts := _ODMIANA.fullmatch(command):
            return _odmiana(**parts.groupdict())
        return _shell(command)

    def _serve(self, arguments: list[str]) -> tuple[int, str]:
        port = self._ports[arguments[0]]
        log = self.enter_context(tempfile.NamedTemporaryFile())  # noqa: SIM115 (this stack closes it)
        command = [sys.executable, "-c", _WITHOUT_WARM_UP, *arguments, "--port", str(port)]
        process = self.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
        self.callback(process.terminate)
        deadline = time.monotonic() + TIMEOUT
        while process.poll() is None and time.monotonic() < deadline:
            # Both commands name their address once they listen.
            if f":{port}" in (output := Path(log.name).read_text(encoding="utf-8")):
                return 0, output
            time.sleep(0.02)
        return 1, Path(log.name).read_text(encoding="utf-8")


def _odmiana(feeder: str | None, arguments: str, file: str | None) -> tuple[int, str]:
    """In this process, since starting Python and loading a pack for each example would take most of the time."""
    fed = _shell(feeder)[1] if feeder else None
    result = CliRunner().invoke(main, shlex.split(arguments), fed, catch_exceptions=False, prog_name="odmiana")
    if file:
        Path(file).write_bytes(result.stdout_bytes)
    return result.exit_code, result.stderr if file else result.output


def _shell(command: str) -> tuple[int, str]:
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], encoding="utf-8", timeout=TIMEOUT, **options)
    return done.returncode, done.stdout


def _differences(example: str, shown: str, output: str) -> list[str]:
    if doctest.OutputChecker().check_output(shown, output, LENIENCE):
        return []
    return [f"{example}\n--- the page shows\n{shown}--- it printed\n{output}"]


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
