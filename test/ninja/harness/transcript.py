"""Puts a run into words, masking only what two runs of stock ninja do not share."""

import re

TIMESTAMP = re.compile(r"\b\d{19}\b")
ADDRESS = re.compile(r'"0x[0-9a-f]+"')


def mask(text):
    """Hides file times, and numbers the addresses that `-t graph` uses as names."""
    names = {}
    text = ADDRESS.sub(lambda match: names.setdefault(match[0], f'"#{len(names)}"'), text)
    return TIMESTAMP.sub("TIME", text)


def describe(outcome, before, after):
    """The output, the exit code, and the difference between two snapshots."""
    lines = [f"{mask(outcome.stdout)}<end of stdout>"] if outcome.stdout else []
    lines += [f"{mask(outcome.stderr)}<end of stderr>"] if outcome.stderr else []
    lines.append(f"exit {outcome.code}")
    lines += [f"removed {name}" for name in before if name not in after]
    lines += [f"wrote {name}: {text!r}" for name, text in after.items() if before.get(name) != text]
    return "\n".join(lines) + "\n"
