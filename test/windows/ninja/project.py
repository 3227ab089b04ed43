"""A folder whose commands call tool.exe, for the tests that watch a build while it runs."""

from harness.files import wait_until, write_all
from harness.scenario import Scenario
from windows.harness.wine import finish

RUN = "rule run\n  command = $line\n"
NO_WORK = "ninja: no work to do.\r\n"


def edge(line, statement="o: run", keys=""):
    return f"build {statement}\n  line = {line}\n{keys}"


def runs(name, line, *steps, shows, keys="", files=None):
    """A scenario of one edge."""
    return Scenario(name, RUN + edge(line, keys=keys), *steps, shows=shows, files=files)


class Project:
    def __init__(self, folder, tool):
        self.folder = folder
        self.tool = tool

    def __truediv__(self, name):
        return self.folder / name

    def write(self, *edges, files=None):
        write_all(self.folder, {**(files or {}), "build.ninja": RUN + "".join(edges)})

    def start(self, program, *arguments, **options):
        return program.start(self.folder, *arguments, path=[self.tool.path.parent], **options)

    def run(self, program, *arguments, **options):
        return finish(self.start(program, *arguments, **options))

    def build(self, program, *arguments, **options):
        """The output of a call that must succeed."""
        outcome = self.run(program, *arguments, **options)
        assert outcome.code == 0, outcome.stdout + outcome.stderr
        return outcome.stdout

    def assert_settled(self, *programs, **options):
        for program in programs:
            outcome = self.run(program, "-d", "explain", **options)
            assert (outcome.code, outcome.stdout, outcome.stderr) == (0, NO_WORK, "")

    def call(self, *words):
        return self.build(self.tool, *words)

    def pid(self, name):
        """Waits for the id that `tool pid NAME` writes."""
        wait_until(lambda: (self / name).exists() and (self / name).read_text().endswith("\n"))
        return int((self / name).read_text())

    def release(self, *names):
        self.folder.mkdir(exist_ok=True)
        for name in names:
            (self / name).touch()
