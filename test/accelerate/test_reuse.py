"""An edit runs only the steps that it changes, and never leaves a stale object."""

import os
import random

import pytest
from accelerate.extension import BINDING, KERNEL, store, stored_headers

pytestmark = [pytest.mark.usefixtures("idle_core"), pytest.mark.slow]


def test_each_edit_reuses_what_it_should(extension):
    extension.write("k.cu", KERNEL).build()

    extension.edit("k.cu", "*= 2", "*= 3")
    build = extension.check()
    assert build.did("reused host") and not build.did("reused cicc")

    extension.edit("k.cu", "// KERNEL", "\n  x[2] = 1;")
    assert extension.check().did("guessed right")

    extension.archs = ["75", "80"]
    build = extension.check()
    assert build.did("reused cicc compute_80") and build.did("reused ptxas sm_80")
    assert build.did("reused cudafe") and build.did("reused host")


def test_a_reused_warning_quotes_the_line_as_it_is_now(extension):
    extension.write(
        "k.cu", "[[deprecated]] void old();\nvoid now() { old(); }  // before\n"
    ).build()
    extension.edit("k.cu", "before", "after")
    assert "// after" in extension.check().output


def test_a_damaged_store_costs_only_time(extension):
    first = extension.write("k.cu", KERNEL).build().objects()
    for entry in store("steps").iterdir():
        content = bytearray(entry.read_bytes())
        content[len(content) // 2] ^= 1
        entry.write_bytes(content)
    extension.write("k.cu", KERNEL)
    build = extension.build()
    assert build.objects() == first and not build.did("reused")


def random_edit(extension, choose, number):
    types = extension.torch / "include/torch/csrc/api/include/torch/types.h"
    edits = [
        lambda: extension.edit("k.cu", "  // KERNEL", f" x[{number}] += 1;  // KERNEL"),
        lambda: extension.edit("k.cu", "  // KERNEL", f"\n  x[{number}] -= 1;  // KERNEL"),
        lambda: extension.edit("k.cu", "100;", f"{number} + 100;"),
        lambda: extension.edit("k.cu", "int launch", f"// {number}\nint launch"),
        lambda: extension.edit(
            "k.cu", "  fill<<<", f"  scale<<<{number}, 1>>>((int*)x);\n  fill<<<"
        ),
        lambda: extension.edit("b.cpp", "100;", f"{number} + 100;"),
        lambda: extension.write("own.h", f"#ifndef OWN\n#define OWN {number}\n#endif\n"),
        lambda: types.write_text(types.read_text().replace("kScale = ", f"kScale = {number} + ")),
        lambda: setattr(extension, "flags", choose(["", "-O2", "--use_fast_math", "-fmad=false"])),
        lambda: setattr(extension, "cxx_flags", choose(["", "-O2", "-O2 -g"])),
        lambda: setattr(extension, "archs", choose([["80"], ["75", "80"], ["80", "90"]])),
    ]
    choose(edits)()


@pytest.mark.parametrize("seed", range(int(os.environ.get("UKEMI_TEST_SEEDS", "1"))))
def test_a_seeded_sequence_of_edits(extension, seed):
    chance = random.Random(seed)
    extension.release = ["13.0", "12.9", "12.0"][seed % 3]
    extension.write("own.h", "#define OWN 5\n").write("k.cu", KERNEL).write("b.cpp", BINDING)
    extension.check()
    for number in range(1, 7):
        random_edit(extension, chance.choice, number)
        build = extension.check()
        assert build.code == 0 and not build.did("plain")
        stored_headers()
