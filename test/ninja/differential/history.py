"""Turns a seed into a history: what a user does to a project, and the ninja calls in between."""

import random
import shlex
from dataclasses import dataclass

from differential.project import HEADERS, SOURCES, Project


@dataclass(frozen=True)
class Write:
    name: str
    text: str

    def __str__(self):
        return f"printf %s {shlex.quote(self.text)} > {shlex.quote(self.name)}"


@dataclass(frozen=True)
class Touch:
    name: str

    def __str__(self):
        return f"touch -c {shlex.quote(self.name)}"


@dataclass(frozen=True)
class Remove:
    name: str

    def __str__(self):
        return f"rm -f {shlex.quote(self.name)}"


@dataclass(frozen=True)
class Call:
    """`program` is who works in Ukemi's folder: `plain`, `ukemi` (default settings) or `stock`."""

    arguments: tuple[str, ...]
    program: str
    parallel: bool = False

    def __str__(self):
        return f"{shlex.join(['ninja', *self.arguments])}  # {self.program}"


def generate(seed):
    """The same seed always gives the same steps."""
    return _Author(random.Random(seed)).write()


class _Author:
    def __init__(self, rng):
        self.rng = rng
        self.project = Project(rng)
        self.programs = rng.choice([["plain"], ["plain"], ["plain", "stock"]])
        self.steps = []
        self.written = {}
        self.repairs = []  # Steps that end the failures and shortages now in force.

    def write(self):
        for name in SOURCES + HEADERS:
            self.steps.append(Write(name, self.project.source_text(name)))
        self._save_definition()
        if "build.in" in self.written:
            self.steps.append(Write("build.ninja", self.written["build.in"]))
        if self.rng.random() < 0.15:
            self._break_command()
        self._build()
        for _ in range(self.rng.randint(3, 5)):
            self._round()
        self._repair()
        self._close()
        return self.steps

    def _round(self):
        if self.rng.random() < 0.7:
            self._repair()
        changes = {
            self._edit_source: 8,
            self._touch: 4,
            self._remove_output: 3,
            self._tamper_with_output: 1,
            self._remove_source: 1,
            self._remove_record: 1,
            self._break_command: 3,
            self._change_flag: 3,
            self._change_graph: 4,
        }
        for change in self.rng.choices([*changes], [*changes.values()], k=self.rng.randint(1, 3)):
            change()
        self._save_definition()
        if self.rng.random() < 0.3:
            self._use_tool()
        self._build()

    def _close(self):
        """A parallel build with default settings, then a question that shows what it recorded."""
        if "scanner" not in self.project.features:  # There, what is dirty can depend on timing.
            self._edit_source()
            self.steps.append(Call(("-j4",), "ukemi", parallel=True))
        self._call("-j1", "-n")

    def _call(self, *arguments):
        self.steps.append(Call(arguments, self.rng.choice(self.programs)))

    def _build(self):
        options = [
            (0.6, ["-d", "explain"]),
            (0.3, ["-k", self.rng.choice("002")]),
            (0.1, ["-n"]),
            (0.1, ["-v"]),
            (0.03, ["--quiet"]),
            (0.05, ["-d", self.rng.choice(["keepdepfile", "keeprsp"])]),
            (0.2, [self._output() for _ in range(self.rng.randint(1, 2))]),
            (0.02, [self.rng.choice(SOURCES) + "^"]),
        ]
        chosen = [words for chance, words in options if self.rng.random() < chance]
        self._call("-j1", *(word for words in chosen for word in words))

    def _use_tool(self):
        target = self._output()
        tools = [
            *("-t clean", "-v -t clean", "-n -t clean -g", f"-v -t clean {target}"),
            *("-t clean -r tool", "-t cleandead", "-t recompact", "-t restat"),
            *(f"-t restat {target}", "-t deps", f"-t deps {target}", "-t missingdeps"),
            *("-t commands", f"-t commands -s {target}", f"-t inputs {target}", "-t inputs -d"),
            *("-t multi-inputs", f"-t query {target}", "-t graph", "-t targets all"),
            *("-t targets depth 3", "-t targets rule", "-t compdb", f"-t compdb-targets {target}"),
        ]
        self._call(*self.rng.choice(tools).split())

    def _save_definition(self):
        for name, text in self.project.definition().items():
            if self.written.get(name) != text:
                self.written[name] = text
                self.steps.append(Write(name, text))

    def _repair(self):
        self.steps += self.repairs
        self.repairs = []

    def _output(self):
        return self.rng.choice(self.project.outputs())

    def _file_made(self):
        edge = self.rng.choice(self.project.edges)
        return self.rng.choice(edge.declared + edge.module)

    def _command(self):
        return self.rng.choice(self.project.commands())

    def _edit_source(self):
        name = self.rng.choice(SOURCES + HEADERS)
        self.steps.append(Write(name, self.project.source_text(name)))

    def _touch(self):
        names = [*SOURCES, *HEADERS, *self.written, self._file_made(), self._file_made()]
        self.steps.append(Touch(self.rng.choice(names)))

    def _remove_output(self):
        self.steps.append(Remove(self._file_made()))

    def _tamper_with_output(self):
        self.steps.append(Write(self._file_made(), "1\n"))

    def _remove_source(self):
        name = self.rng.choice(SOURCES + HEADERS)
        self.steps.append(Remove(name))
        self.repairs.append(Write(name, self.project.source_text(name)))

    def _remove_record(self):
        names = [".ninja_log", ".ninja_deps", f"{self._command().name}.d"]
        self.steps.append(Remove(self.rng.choice(names)))

    def _break_command(self):
        edge = self._command()
        how = f"{self.rng.choice([1, 2, 77])} {self.rng.choice(['early', 'late'])}\n"
        self.steps.append(Write(f"{edge.name}.fails", how))
        self.repairs.append(Remove(f"{edge.name}.fails"))
        if self.rng.random() < 0.7:
            self.steps.append(Remove(edge.outputs[0]))

    def _change_flag(self):
        bindings = self._command().bindings
        key = self.rng.choice(["flag", "rspfile_content"]) if "rspfile" in bindings else "flag"
        bindings[key] = str(self.rng.randrange(100))

    def _change_graph(self):
        project = self.project
        edge = self.rng.choice(project.edges)
        match self.rng.randrange(5):
            case 0:
                project.add_edge()
            case 1 if edge is not project.edges[0]:  # The first is a command, and one must stay.
                project.remove_edge(edge)
            case 2 if not edge.phony:
                project.choose_mode(edge)
            case 3 if edge.module:
                project.rescan(edge)
            case _:
                project.rewire(edge)
