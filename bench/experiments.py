"""The experiments: each runs both programs in turns and gives rows of medians."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import TypeVar

from measure import BenchmarkError, Run, peak_memory, timed
from projects import SLOW_EDGE_JOBS, unbuild

T = TypeVar("T")

MILLISECONDS = 1e3
MEGABYTES = 1e-6


@dataclass(frozen=True)
class Row:
    what: str
    unit: str
    stock: float
    ukemi: float


def _row(what: str, unit: str, samples: Sequence[list[T]], figure: Callable[[T], float]) -> Row:
    stock, ukemi = (median(map(figure, side)) for side in samples)
    return Row(what, unit, stock, ukemi)


@dataclass(frozen=True)
class Experiments:
    stock: Path
    ukemi: Path
    rounds: int

    def _in_turns(self, rounds: int, sample: Callable[[str], T]) -> tuple[list[T], list[T]]:
        """Who goes first alternates, so that drift and a warmed cache favour neither."""
        stock: list[T] = []
        ukemi: list[T] = []
        turns = [(self.stock, stock), (self.ukemi, ukemi)]
        for _ in range(rounds):
            for program, samples in turns:
                samples.append(sample(str(program)))
            turns.reverse()
        return stock, ukemi

    def no_op(self, name: str, folder: Path, *flags: str, repeat: int = 1) -> list[Row]:
        def sample(program: str) -> Run:
            run = timed([program, *flags], folder)
            if run.output != "ninja: no work to do.\n":
                raise BenchmarkError(f"{program} had work to do in {folder}:\n{run.output[-2000:]}")
            return run

        self._in_turns(1, sample)  # Warms the caches.
        runs = self._in_turns(self.rounds * repeat, sample)
        peaks = self._in_turns(3, lambda program: peak_memory([program, *flags], folder))
        return [
            _row(f"{name}: no-op CPU", "ms", runs, lambda run: run.cpu * MILLISECONDS),
            _row(f"{name}: no-op wall", "ms", runs, lambda run: run.wall * MILLISECONDS),
            _row(f"{name}: no-op peak memory", "MB", peaks, lambda size: size * MEGABYTES),
        ]

    def full_build(self, name: str, folder: Path) -> list[Row]:
        def sample(program: str) -> Run:
            unbuild(folder)
            return timed([program], folder)

        runs = self._in_turns(max(1, self.rounds // 3), sample)
        counts = {run.output.count("\n") for side in runs for run in side}
        if len(counts) != 1:
            raise BenchmarkError(f"the builds ran different numbers of edges: {sorted(counts)}")
        scale = MILLISECONDS / counts.pop()
        return [
            _row(f"{name}: own CPU per edge", "ms", runs, lambda run: run.own_cpu * scale),
            _row(f"{name}: CPU per edge with its command", "ms", runs, lambda run: run.cpu * scale),
        ]

    def slow_edge(self, folder: Path) -> list[Row]:
        jobs = f"-j{SLOW_EDGE_JOBS}"
        rounds = max(1, self.rounds // 3)
        runs = self._in_turns(rounds, lambda program: timed([program, jobs], folder))
        return [_row(f"one slow edge among 38, {jobs}: wall", "s", runs, lambda run: run.wall)]
