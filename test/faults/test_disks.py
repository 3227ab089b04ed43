"""Rows 1 to 14: real compilers on real small disks."""

import re

import pytest
from faults import cuda

slow = pytest.mark.slow
HOST = "rule cxx\n  command = g++ -c $in -o $out\nbuild a.o: cxx a.cpp\n"


@slow
def test_row_01_tmpdir_has_no_room(bench):
    cuda.stage(bench)
    bench.mount(bench.tmp, "size=64k", used="64k")
    bench.says(cuda.builds(bench, "tmpdir"), "TMPDIR .* is full")


@slow
def test_row_02_tmpdir_fills_in_the_front_end(bench):
    cuda.stage(bench, {"cudafe++": cuda.short_of_room(bench, 0)}, extension=True)
    cuda.builds(bench, "tmpdir", "No space left")


@slow
def test_row_03_tmpdir_fills_late_in_cicc(bench):
    cuda.stage(bench, {"cicc": cuda.short_of_room(bench, 8)})
    cuda.builds(bench, "tmpdir", "Segmentation fault")


@slow
def test_row_04_tmpdir_fills_in_ptxas(bench):
    cuda.stage(bench, {"ptxas": cuda.short_of_room(bench, 0)})
    cuda.builds(bench, "tmpdir", "Internal error: writing file")


@slow
def test_row_05_tmpdir_is_full_only_for_fatbinary(bench):
    cuda.stage(bench, {"fatbinary": cuda.short_of_room(bench, 4)})
    cuda.builds(bench, "tmpdir", r"tmpxft_\S+: error")


@pytest.mark.parametrize("extension", [False, pytest.param(True, marks=slow)])
def test_row_06_ptxas_loses_its_last_block(bench, extension):
    cuda.stage(bench, {"ptxas": cuda.short_of_room(bench, 4)}, extension=extension)
    cuda.builds(bench, "short-write", "k.o holds GPU code that is cut short")


def test_cicc_loses_the_whole_of_its_last_file(bench):
    """That is the stub, without which the object compiles, links, and holds no kernel."""
    cuda.stage(bench, {"cicc": cuda.short_of_room(bench, 12)})
    cuda.builds(bench, "short-write", "k.o lacks its GPU code")


@slow
@pytest.mark.parametrize("flags", ["-dc", "-Xcompiler -flto", "-x c++"])
def test_whole_objects_of_other_kinds_are_not_made_again(bench, flags):
    cuda.stage(bench, flags=flags)
    (bench.root / "k.cu").write_text("int no_kernel() { return 1; }\n")
    assert bench.build().notes == ""


def test_row_07_tmpdir_is_full_for_gxx(bench):
    bench.write(HOST, {"a.cpp": "int answer() { return 42; }\n"})
    bench.mount(bench.tmp, "size=64k", used="64k")
    bench.mended(bench.run(), "tmpdir", "No space left")
    bench.right(b"answer" in (bench / "a.o").read_bytes())


@slow
def test_row_08_tmpdir_is_out_of_inodes(bench):
    cuda.stage(bench)
    bench.mount(bench.tmp, "size=64m,nr_inodes=4")
    bench.says(cuda.builds(bench, "tmpdir"), "out of inodes")


@slow
def test_row_09_tmpdir_is_read_only(bench):
    cuda.stage(bench)
    bench.mount(bench.tmp, "size=64m,ro")
    bench.says(cuda.builds(bench, "tmpdir"), "read-only")


@slow
def test_row_10_tmpdir_is_missing(bench):
    cuda.stage(bench)
    bench.tmp.rmdir()
    bench.says(cuda.builds(bench, "tmpdir"), "does not exist")


@slow
@pytest.mark.parametrize("name", ["a,b", "a$b"])
def test_row_11_tmpdir_has_an_odd_name(bench, name):
    cuda.stage(bench)
    (bench.tmp / name).mkdir()
    bench.says(cuda.builds(bench, "tmpdir", TMPDIR=str(bench.tmp / name)), "in its name")


@slow
def test_row_12_tmpdir_is_noexec(bench):
    cuda.stage(bench)
    bench.mount(bench.tmp, "size=64m,noexec")
    assert bench.build().notes == ""
    cuda.check_object(bench)


def test_row_13_the_build_folder_is_full(bench):
    (bench.root / "a.cpp").write_text("char table[1 << 20] = {1};\n")
    bench.write(HOST.replace("a.cpp", "../a.cpp"))
    bench.mount(bench.folder, "size=256k")
    bench.refuses(bench.run(), f"disk mounted at {re.escape(str(bench.folder))}, is full")


@pytest.mark.parametrize("room", [0, pytest.param(4, marks=slow)])
def test_row_14_the_build_folder_is_full_only_for_the_depfile(bench, room):
    filler = bench / "filler"
    fill = f'case "$*" in *-E*k.cu*) once && fill {bench.folder} {room};; esac'
    cuda.stage(bench, {"gcc": fill, "cudafe++": f"rm -f {filler}"})
    bench.mount(bench.folder, "size=1m")
    result = bench.shell("ninja; echo >>../value.h; ninja -n")
    assert result.status == 0, result.output
    bench.right("no work to do" not in result.output, "the edit of a header went unseen")
    bench.says(result, "mended k.o: .*k.o.d is empty or cut short")


@slow
def test_a_cubin_that_is_cut_every_time_fails_the_build(bench):
    cut = '"$real" "$@"; for word; do last=$word; done; truncate -s 4096 "$last"; exit'
    cuda.stage(bench, {"ptxas": cut})
    result = bench.run()
    assert result.status != 0
    assert re.search("cut short.*\n.*cause: .*TMPDIR.*\n.*tried: ran it once more", result.notes)
    assert not bench.run("-n").did_nothing


@slow
def test_a_compressed_cubin_that_loses_its_last_block_is_made_again(bench):
    flags = f"{cuda.ONE_GPU} -Xfatbin -compress-all"
    cuda.stage(bench, {"ptxas": cuda.short_of_room(bench, 4)}, flags)
    bench.mended(bench.run(), "short-write", "may hold GPU code that is cut short")
