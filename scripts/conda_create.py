"""Makes a conda-forge prefix on a machine that has no conda: conda_create.py PREFIX SPEC...

As for conda, CONDA_SUBDIR names another platform than the machine's.
"""

import asyncio
import os
import sys

from rattler import (
    BuildString,
    GenericVirtualPackage,
    PackageName,
    Platform,
    Version,
    VirtualPackage,
    install,
    solve,
)


async def create(prefix: str, specs: list[str]) -> None:
    platform = Platform(os.environ.get("CONDA_SUBDIR", str(Platform.current())))
    machine = [package.into_generic() for package in VirtualPackage.detect()]
    if platform.is_windows:
        machine.append(GenericVirtualPackage(PackageName("__win"), Version("10"), BuildString("0")))
    records = await solve(
        ["conda-forge"],
        specs,
        platforms=[platform, "noarch"],
        virtual_packages=machine,
    )
    await install(records, prefix, platform=platform, show_progress=False)


if __name__ == "__main__":
    asyncio.run(create(sys.argv[1], sys.argv[2:]))
