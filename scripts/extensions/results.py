"""What came of each build: saved as one JSON file, and shown as a Markdown table."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .catalogue import PACKAGES, Package

STOCK = "stock"
UKEMI = "ukemi"
HEADINGS = ["Package", "Version", "Stock ninja", "Ukemi", "Mends, diagnosis", "Import", "GPU check"]


@dataclass
class Result:
    pin: str
    arm: str
    seconds: int
    #: Why the build failed; empty if it succeeded.
    error: str
    mends: list[str] = field(default_factory=list)
    diagnoses: list[str] = field(default_factory=list)
    imported: str = ""
    checked: str = ""


def save(result: Result, path: Path) -> None:
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(asdict(result), indent=2) + "\n")
    partial.replace(path)


def load(folder: Path) -> list[Result]:
    paths = [path for arm in (STOCK, UKEMI) for path in folder.glob(f"*.{arm}.json")]
    return [Result(**json.loads(path.read_text())) for path in paths]


def outcome(result: Result | None) -> str:
    if not result:
        return "not run"
    if result.error:
        return "fails: `" + result.error.replace("`", "'") + "`"
    # No times: builds that run side by side slow each other unevenly.
    return "builds"


def across_arms(values: dict[str, str]) -> str:
    """Joins what the arms found, and names them only where they disagree."""
    found = {arm: value for arm, value in values.items() if value}
    if len(set(found.values())) > 1:
        return "; ".join(f"{arm}: {value}" for arm, value in sorted(found.items()))
    return next(iter(found.values()), "")


def row(package: Package, arms: dict[str, Result]) -> list[str]:
    ukemi = arms.get(UKEMI)
    notes = [", ".join(f"`{rule}`" for rule in ukemi.mends), *ukemi.diagnoses] if ukemi else []
    return [
        package.name + (" (JIT)" if package.jit else ""),
        package.version,
        outcome(arms.get(STOCK)),
        outcome(ukemi),
        "; ".join(filter(None, notes)),
        across_arms({arm: result.imported for arm, result in arms.items()}),
        across_arms({arm: result.checked for arm, result in arms.items()}),
    ]


def table(results: list[Result]) -> str:
    rows = [HEADINGS, ["---"] * len(HEADINGS)]
    for package in sorted(PACKAGES, key=lambda package: package.pin):
        if arms := {result.arm: result for result in results if result.pin == package.pin}:
            rows.append([" ".join(cell.split()).replace("|", r"\|") for cell in row(package, arms)])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)
