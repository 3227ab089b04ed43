"""Flags, targets, and the `-d` and `-w` modes are read alike by both programs."""

import re

from harness.files import write_all
from harness.scenario import RULES, Scenario, each

MANIFEST = f"""{RULES}
build first: cat source
  description = FIRST
build second: cat first source
build sub/third: make || second
build -dash: say
default second
"""
FILES = {"source": "", "lonely": "", "d/build.ninja": RULES + "build inner: make\n"}

CALLS = [
    ("", "[1/2] FIRST"),
    *((flag, "[1/2] cat source") for flag in ("-v", "--verbose", "--verb", "--quiet -v")),
    *((flag, "exit 0") for flag in ("--quiet", "--q", "-v --quiet", "--quiet source")),
    *((flag, "[2/2]") for flag in ("-n", "-nv", "-nvj1", "-j 2", "-j0", "-j 99999999999")),
    *((flag, "[2/2]") for flag in ("-k 5", "-k99999999999", "-l 1000", "-l1e3", "-l 0", "-l -1")),
    *((f"-j {value}", "invalid -j parameter") for value in ("x", "2x", "-1", "1.5")),
    *((f"-k {value}", "-k parameter not numeric") for value in ("x", "1x")),
    ("-l x", "-l parameter not numeric"),
    ("-l 1000x", "[2/2]"),
    ("-j '' -k ''", "exit"),
    ("-C d", "Entering directory `d'"),
    ("-Cd/ -n", "Entering directory `d/'"),
    ("-C gone -C d", "wrote d/inner"),
    ("-C d --quiet", "wrote d/inner"),
    ("-C d -t targets", "inner: make"),
    ("-C gone", "chdir to 'gone'"),
    ("-C source", "Not a directory"),
    ("-f d/build.ninja", "wrote inner"),
    ("-f ../build.ninja -C d", "missing and no known rule"),
    ("-f gone", "loading 'gone'"),
    ("-f d", "loading 'd'"),
    ("-f /dev/stdin < d/build.ninja", "wrote inner"),
    ("first -v", "[1/1] cat source"),
    ("first -n second -v", "[2/2] cat first"),
    ("first first", "[1/1]"),
    ("./sub/../sub//third", "[3/3]"),
    ("-- -dash", "[1/1] echo"),
    ("-", "unknown target '-'"),
    ("''", "empty path"),
    ("source", "no work to do"),
    ("source^", "[1/1] FIRST"),
    ("./first^", "[2/2]"),
    ("sub/third^", "has no out edge"),
    ("gone^", "unknown target 'gone'"),
    ("lonely", "unknown target 'lonely'"),
    ("frist", "did you mean 'first'?"),
    ("first secnod", "did you mean 'second'?"),
    ("nothing-like-it", "unknown target 'nothing-like-it'\n"),
    ("clean", "did you mean 'ninja -t clean'?"),
    ("help", "did you mean 'ninja -h'?"),
    ("-d list", "debugging modes"),
    ("-d explain", "ninja explain: output first doesn't exist"),
    ("-dexplain -n -v", "ninja explain"),
    ("-d explain --quiet", "exit 0"),
    ("-d keeprsp -d keepdepfile -d nostatcache", "[2/2]"),
    ("-d explian", "did you mean 'explain'?"),
    ("-d nothing-like-it", "unknown debug setting"),
    ("-w list", "warning flags"),
    ("-w phonycycle=err", "[2/2]"),
    ("-w phonycycle=warn", "[2/2]"),
    *((f"-w {f}={v}", "deprecated") for f in ("dupbuild", "depfilemulti") for v in ("err", "warn")),
    ("-w phonycycle=er", "did you mean 'phonycycle=err'?"),
    ("-w nothing-like-it", "unknown warning flag"),
    ("-t list", "ninja subtools"),
    ("-t claen", "did you mean 'clean'?"),
    ("-t nothing-like-it", "unknown tool"),
    ("-t msvc", "unknown tool"),
    ("-ttargets all", "first: cat"),
    ("first -t commands", "cat source > first"),
]

# These print the version, alone or in the usage text.
VERSIONED = [
    *(
        (flag, "1.13.2\n<end of stdout>")
        for flag in ("--version", "--vers", "-C gone --version -x")
    ),
    *((flag, "usage: ninja") for flag in ("-h", "--help", "-j7 -h", "first -h")),
    ("-x", "invalid option"),
    ("--nonsense", "unrecognized option"),
    ("--ver", "ambiguous"),
    ("--verbose=1", "doesn't allow an argument"),
    *((f"-{flag}", "requires an argument") for flag in "Cfjkldtw"),
]


def call(arguments, shows, **options):
    line = f"ninja {arguments}"
    return Scenario(line, MANIFEST, line, files=FILES, shows=shows, **options)


@each([call(*row) for row in CALLS] + [call(*row, upstream_only=True) for row in VERSIONED])
def test_call(compare, scenario):
    compare(scenario)


def test_default_jobs_follow_the_affinity(compare):
    line = "taskset -c $(taskset -cp $$ | grep -o '[0-9]*$') ninja -h"
    compare(Scenario("one core", None, line, shows="default=2 on", upstream_only=True))


def test_version_is_exact(ukemi, tmp_path):
    outcome = ukemi.run(tmp_path, "--version")
    assert (outcome.code, outcome.stdout, outcome.stderr) == (0, "1.13.2\n", "")


def test_stats_follow_the_build(any_ninja, tmp_path):
    write_all(tmp_path, {**FILES, "build.ninja": MANIFEST})
    outcome = any_ninja.run(tmp_path, "-d", "stats")
    assert outcome.code == 0
    assert re.search(r"\[2/2\].*\nmetric *\tcount *\tavg \(us\) *\ttotal \(ms\)\n", outcome.stdout)
    assert re.search(r"^\.ninja parse *\t\d+ *\t[\d.]+ *\t[\d.]+$", outcome.stdout, re.MULTILINE)
