#!/usr/bin/env python3
"""Stages the numbered faults of test/faults against Ukemi and against stock ninja, and counts.

A row counts as the worst of its cases. Run it with a Python that has pytest.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
# From best to worst.
VERDICTS = ("correct result", "clear message", "skipped", "stops, hangs or leaks", "wrong result")
CORRECT, MESSAGE, SKIPPED, BAD, WRONG = range(len(VERDICTS))


def verdict(case: ElementTree.Element) -> int:
    for failure in (*case.iter("failure"), *case.iter("error")):
        return WRONG if "WrongResult" in failure.get("message", "").partition(":")[0] else BAD
    if case.find("skipped") is not None:
        return SKIPPED
    return MESSAGE if case.find(".//property[@name='refused']") is not None else CORRECT


def measure(program: str) -> dict[int, int]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.xml"
        command = ["-m", "pytest", "test/faults", "-k", "test_row_", "-q", "--tb=no"]
        subprocess.run(
            [sys.executable, *command, f"--junitxml={report}", "-o", "junit_family=xunit1"],
            cwd=ROOT,
            env=os.environ | {"UKEMI_TEST_NINJA": program},
            stdout=sys.stderr,
        )
        cases = ElementTree.parse(report).iter("testcase")
    rows: dict[int, int] = {}
    for case in cases:
        if number := re.match(r"test_row_(\d+)", case.get("name", "")):
            row = int(number[1])
            rows[row] = max(rows.get(row, CORRECT), verdict(case))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("ukemi", "stock"))
    only = parser.parse_args().only
    for program in [only] if only else ["ukemi", "stock"]:
        rows = measure(program)
        print(program)
        for index, name in enumerate(VERDICTS):
            numbers = [str(row) for row in sorted(rows) if rows[row] == index]
            print(f"  {len(numbers):2} {name}: {' '.join(numbers)}", flush=True)


if __name__ == "__main__":
    main()
