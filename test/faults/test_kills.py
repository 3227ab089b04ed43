"""Rows 15 to 26: real compilers are killed, or run under real limits."""

import re
import shutil

import pytest
from faults import cuda
from faults.bench import is_alive

from mends import fatbin, machine

slow = pytest.mark.slow
TWO_GPUS = f"{cuda.ONE_GPU} -gencode=arch=compute_90,code=sm_90"

HOST = """rule cxx
  command = g++ -B../tools -fPIC -c $in -o $out
rule link
  command = : && g++ -B../tools -shared $in -o $out && :
build a.o: cxx a.cpp
build a.so: link a.o
"""


def stage_host(bench, phases=None, manifest=HOST):
    bench.write(manifest, {"a.cpp": "int answer() { return 42; }\n"})
    (bench.root / "tools").mkdir()
    for name, lines in (phases or {}).items():
        real = bench.shell(f"g++ -print-prog-name={name}").output.strip()
        cuda.wrap(bench, bench.root / "tools" / name, shutil.which(real), lines)


def check_library(bench):
    bench.right(b"answer" in (bench / "a.so").read_bytes(), "the library lacks its function")
    bench.settled()


@pytest.mark.parametrize("phase", ["cudafe++", pytest.param("cicc", marks=slow)])
def test_row_15_a_phase_of_nvcc_is_killed(bench, phase):
    cuda.stage(bench, {phase: "once && kill -KILL $$"})
    cuda.builds(bench, "out-of-memory", "Killed\nexit 137")


@slow
def test_row_16_a_phase_is_killed_under_threads(bench):
    cuda.stage(bench, {"cicc": "once && kill -KILL $$"}, f"{TWO_GPUS} --threads 2")
    bench.says(cuda.builds(bench, "out-of-memory", "Killed"), "alone, with one thread")
    assert fatbin.targets(bench / "k.o") == {"sm_80", "sm_90"}


@pytest.mark.parametrize("phase", ["cc1plus", "as"])
def test_row_17_a_phase_of_gxx_is_killed(bench, phase):
    stage_host(bench, {phase: "once && kill -KILL $$"})
    bench.mended(bench.run(), "out-of-memory", f"Killed signal terminated program {phase}")
    check_library(bench)


def kills_and_lingers(victim):
    return f"once && {{ echo $$ >pid; kill -KILL {victim}; exec sleep 600; }}"


@slow
def test_row_18_nvcc_itself_is_killed(bench):
    cuda.stage(bench, {"cudafe++": kills_and_lingers("$(ancestor nvcc)")})
    cuda.builds(bench, "out-of-memory", "exit 137")
    bench.until(lambda: not is_alive(bench.pid()))
    assert list(bench.tmp.iterdir()) == []


@slow
def test_row_19_the_jobs_shell_is_killed(bench):
    """The shell leads the job's process group."""
    cuda.stage(bench, {"cudafe++": kills_and_lingers("$(cut -d' ' -f5 /proc/$$/stat)")})
    cuda.builds(bench, "out-of-memory", "exit 137")
    bench.until(lambda: not is_alive(bench.pid()))
    assert list(bench.tmp.iterdir()) == []


@slow
def test_row_20_a_phase_crashes(bench):
    cuda.stage(bench, {"cudafe++": "ulimit -c 0; once && kill -SEGV $$"})
    cuda.builds(bench, "compiler-crash", "Segmentation fault")


def test_a_phase_that_always_crashes_gets_one_retry(bench):
    stage_host(bench, {"cc1plus": "echo run >>ran; ulimit -c 0; kill -SEGV $$"})
    bench.refuses(bench.run(), "cause: the compiler crashed")
    assert bench.runs() == 2


@slow
def test_row_21_a_phase_gets_sigterm_while_memory_is_short(bench):
    """As earlyoom does it. The budget is less than any compiler takes."""
    cuda.stage(bench, {"cicc": "once && kill -TERM $$"})
    cuda.builds(bench, "out-of-memory", "Terminated", UKEMI_MEMORY="1M")


def test_sigterm_with_memory_to_spare_is_somebodys_wish(bench):
    stage_host(bench, {"cc1plus": "echo run >>ran; kill -TERM $$"})
    bench.refuses(bench.run(UKEMI_MEMORY="1T"), "SIGTERM, and memory was not short")
    assert bench.runs() == 1


def test_row_22_ld_is_killed_while_it_rewrites_a_deleted_library(bench):
    stage_host(bench, {"ld": '[ ! -e fail ] || { "$real" "$@"; : >a.so; kill -KILL $$; }'})
    bench.build()
    (bench / "a.so").unlink()
    (bench / "fail").touch()
    assert bench.run().status != 0
    (bench / "fail").unlink()
    bench.build()
    check_library(bench)


def under(bench, *limits):
    machine.require_program("prlimit")
    bench.prefix = ["prlimit", "--core=0", *limits]


# The sanitizers cannot start under these limits, so all of the next are marked slow.
@slow
def test_row_23_a_soft_limit_on_address_space(bench):
    cuda.stage(bench)
    under(bench, f"--as={100 << 20}:")
    bench.says(cuda.builds(bench, "process-limit", "."), "ulimit -S -v unlimited")


@slow
def test_a_hard_limit_on_address_space_is_named(bench):
    bench.write(HOST, {"a.cpp": '#include "zeros"\n'})
    under(bench, f"--as={100 << 20}")
    with (bench / "zeros").open("wb") as file:
        file.truncate(200 << 20)
    bench.refuses(bench.run(), r"cause: .*`ulimit -v` is 102400 kB")


@slow
def test_row_24_a_soft_limit_on_descriptors(bench):
    """The assembler keeps every file of a chain of includes open."""
    chain = {f"{index}.s": f'.include "{index + 1}.s"\n' for index in range(40)}
    source = {"a.cpp": 'asm(".include \\"0.s\\"");\n', "40.s": ".globl answer\nanswer:\n"}
    bench.write(HOST, chain | source)
    under(bench, "--nofile=24:")
    bench.mended(bench.run(), "process-limit", "Too many open files")
    check_library(bench)

    bench.edit("a.cpp", source["a.cpp"])
    bench.mended(bench.run(), "process-limit")


@slow
def test_a_soft_limit_on_descriptors_that_is_too_low_for_ukemi_itself(bench):
    stage_host(bench)
    under(bench, "--nofile=12:")
    bench.build()
    check_library(bench)


@slow
def test_row_25_a_soft_limit_on_the_stack(bench):
    cuda.stage(bench)
    under(bench, f"--stack={64 << 10}:")
    bench.says(cuda.builds(bench, "process-limit", "."), "ulimit -S -s ")


@slow
def test_row_26_a_limit_on_file_size(bench):
    cuda.stage(bench)
    under(bench, "--fsize=4096")
    result = bench.run()
    bench.refuses(result, "File size limit exceeded")
    bench.says(result, "`ulimit -f` is 4 kB")


@pytest.mark.parametrize(("limit", "words"), [("-n 4", "open files"), ("-v 8000", "address space")])
def test_a_limit_that_the_command_sets_is_named(bench, limit, words):
    stage_host(bench, manifest=HOST.replace("= g++", f"= ulimit -c 0; ulimit {limit}; g++"))
    bench.refuses(bench.run(), f"limit on {words}, .*`ulimit {limit}`")


BESIDE = """rule wait
  command = touch $out.runs; until [ -e dying ]; do sleep 0.02; done; sleep 1; mv $out.runs $out
build other: wait
"""


def test_a_killed_job_gets_more_room_and_then_runs_alone(bench):
    lines = """once 1 && { until [ -e other.runs ]; do sleep 0.02; done; : >dying; kill -KILL $$; }
        [ ! -e other.runs ] || exit 1
        once 2 && kill -KILL $$"""
    stage_host(bench, {"cc1plus": lines}, HOST + BESIDE)
    result = bench.build("-j4")
    bench.mended(result, "out-of-memory", "Killed")
    assert "ran it again alone" in result.notes and len(bench.journal()["attempts"]) == 2
    assert not (bench / ".ukemi/mends.cbor").exists()


@pytest.mark.parametrize("linker", ["g++ -B../tools", "../tools/ld"])
def test_a_killed_link_is_retried(bench, linker):
    manifest = HOST.replace("g++ -B../tools -shared", f"{linker} -shared")
    stage_host(bench, {"ld": "once && kill -KILL $$"}, manifest)
    bench.mended(bench.run(), "out-of-memory", "signal 9|exit 137")
    check_library(bench)


def test_a_job_that_is_killed_even_alone_says_what_it_needed(bench):
    """The wait is for Ukemi's samples, of which it takes several a second."""
    hog = "import os, time; held = b'x' * (100 << 20); time.sleep(3); os.kill(os.getpid(), 9)"
    stage_host(bench, {"cc1plus": f'exec python3 -c "{hog}"'})
    result = bench.run(UKEMI_MEMORY="50M")
    bench.refuses(result, "killed for lack of memory")
    needed = re.search(r"needed at least (\d+) MB, and the build's budget was 50 MB", result.notes)
    assert needed and int(needed[1]) >= 100, result.output
    assert "tried: ran it again alone" in result.notes and "MAX_JOBS" not in result.notes


def test_another_program_that_is_killed_is_not_run_twice(bench):
    bench.write("rule r\n  command = echo run >>ran; kill -KILL $$$$\nbuild out: r\n")
    assert bench.run().status == 137 and bench.runs() == 1
