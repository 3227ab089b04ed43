"""A quick sample of the differential test; run_histories.py takes any range of seeds."""

import pytest
from differential.referee import Referee, workspace
from harness.program import Program

BATCH = 25


@pytest.fixture
def root():
    with workspace() as folder:
        yield folder


@pytest.mark.parametrize(
    "first", [0, BATCH, *(pytest.param(n * BATCH, marks=pytest.mark.slow) for n in range(2, 8))]
)
def test_histories_agree(stock, plain, ukemi, root, first):
    referee = Referee(root, {"stock": stock, "plain": plain, "ukemi": ukemi})
    for seed in range(first, first + BATCH):
        if report := referee.judge(seed):
            pytest.fail(report, pytrace=False)
    assert all(referee.seen.values()), f"these histories leave something out: {referee.seen}"


@pytest.mark.parametrize(
    "fault", ["rm -f .ninja_deps", 'set -- -k0 "$@"', 'set -- -d keeprsp "$@"', "touch h1"]
)
def test_a_faulty_ninja_is_caught(stock, root, tmp_path, fault):
    fake = tmp_path / "ninja"
    fake.write_text(f'#!/bin/sh\n{fault}\nexec "{stock.path}" "$@"\n')
    fake.chmod(0o755)
    referee = Referee(root, {"stock": stock, "plain": Program(fake), "ukemi": Program(fake)})
    assert any(referee.judge(seed) for seed in range(200))
