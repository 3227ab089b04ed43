"""Runs a command with a real, small tmpfs over a folder, in a mount namespace of its own."""

from pathlib import Path

import pytest

from mends import machine

# The working directory keeps the covered folder within reach, which is why mount must not resolve
# the relative paths.
SCRIPT = """
set -eu
folder=$1 options=$2 used=$3 contents=$4 home=$PWD
shift 4
cd "$folder"
mount -t tmpfs -o "$options" tmpfs "$folder"
[ -z "$contents" ] || cp -p "$contents" "$folder"
while [ "$1" != -- ]; do
  mkdir -p "$folder/$1"
  mount --no-canonicalize --rbind "$1" "$folder/$1"
  shift
done
shift
[ "$used" = 0 ] || fallocate -l "$used" "$folder/filler"
cd "$home"
exec "$@"
"""


def with_tmpfs(folder, options, used=0, needed=()):
    """The words to put before the command. A build.ninja in the folder moves to the new disk,
    and any `needed` folders below it stay visible, on their own disk."""
    if not machine.can_mount():
        pytest.skip("a tmpfs cannot be mounted here: `unshare -Urm` is refused")
    folder = Path(folder)
    manifest = "build.ninja" if (folder / "build.ninja").exists() else ""
    kept = {path.relative_to(folder).parts[0] for path in needed if folder in path.parents}
    arguments = [folder, options, used, manifest, *kept, "--"]
    return ["unshare", "-Urm", "sh", "-c", SCRIPT, "sh", *map(str, arguments)]
