"""One small CUDA file for the real nvcc, any of whose phases can be wrapped in shell lines."""

import struct

from mends import fatbin, machine

SOURCE = """#include "value.h"
__global__ void scale(float* values) { values[threadIdx.x] *= VALUE; }
__global__ void shift(float* values) { values[threadIdx.x] += VALUE; }
"""

# As CMake writes it. torch's rule is called cuda_compile.
MANIFEST = """rule {rule}
  command = {nvcc} -MD -MF $out.d {flags} -c $in -o $out
  depfile = $out.d
  deps = gcc
build k.o: {rule} {folder}/k.cu
"""
ONE_GPU = "-gencode=arch=compute_80,code=sm_80"

HELPERS = """
once() {{ mkdir {root}/"once$1" 2>/dev/null; }}
fill() {{ fallocate -l $(($(df -k --output=avail "$1" | tail -n 1) - $2))K "$1/filler"; }}
parent() {{ sed 's/.*) . //; s/ .*//' /proc/"$1"/stat; }}
ancestor() {{
  pid=$$
  while [ "$(cat /proc/$pid/comm)" != "$1" ]; do pid=$(parent $pid); [ $pid -gt 1 ] || exit 99; done
  echo $pid
}}
real={real}
"""


def link_tree(real, copy, folders):
    """Makes `copy` a tree of links into `real`, in which only these are folders of its own."""
    for folder in folders:
        (copy / folder).mkdir()
        for entry in (real / folder).iterdir():
            if str(entry.relative_to(real)) not in folders:
                (copy / folder / entry.name).symlink_to(entry)


def wrap(bench, path, real, lines):
    """The lines run in place of the program, which is $real, and then it does unless they exit."""
    helpers = HELPERS.format(root=bench.root, real=real)
    return bench.script(path, f'{helpers}{lines}\nexec "$real" "$@"')


def stage(bench, phases=None, flags=ONE_GPU, extension=False):
    real, home = machine.toolkit("13.0"), bench.root / "cuda"
    link_tree(real, home, ("", "bin", "nvvm", "nvvm/bin"))
    for name, lines in (phases or {}).items():
        place = "nvvm/bin/cicc" if name == "cicc" else f"bin/{name}"
        program = machine.host_compiler("gcc", "13.0") if name == "gcc" else real / place
        wrap(bench, home / place, program, lines)
    (bench.root / "k.cu").write_text(SOURCE)
    (bench.root / "value.h").write_text("#define VALUE 2\n")
    rule = "cuda_compile" if extension else "CUDA_COMPILER"
    bench.write(MANIFEST.format(rule=rule, nvcc=home / "bin/nvcc", flags=flags, folder=bench.root))


def short_of_room(bench, kilobytes):
    """Lines for a phase during which another job leaves TMPDIR's disk only so much."""
    bench.mount(bench.tmp, "size=32m")
    bench.variables["MAX_JOBS"] = "1"  # Or another of nvcc's steps would write there meanwhile.
    filler = f"{bench.tmp}/filler"
    return f'fill {bench.tmp} {kilobytes}; "$real" "$@"; status=$?; rm {filler}; exit $status'


def check_object(bench):
    """Each cubin ends with its tables, so a whole one holds them."""
    elf = (bench / "k.o").read_bytes()
    section = dict(fatbin.sections(elf)).get(b".nv_fatbin")
    bench.right(section, "the object holds no GPU code")
    _, header, size = struct.unpack_from("<IIQ", section, 16)
    cubin = section[16 + header :][:size]
    assert cubin.startswith(b"\x7fELF")
    segments, sections, count, rows = struct.unpack_from("<32xQQ8xH2xH", cubin)
    bench.right(max(segments + 56 * count, sections + 64 * rows) <= size, "the cubin is cut")


def builds(bench, rule, symptom=None, **variables):
    result = bench.build(**variables)
    check_object(bench)
    bench.mended(result, rule, symptom)
    bench.settled()
    return result
