"""Commands run, fail, and get their response files and pools in the same way."""

from harness.files import write_all
from harness.scenario import BUILD, EXPLAIN, RULES, Scenario, each


def runs(name, line, shows, keys=""):
    return Scenario(name, f"{RULES}build o: run\n line = {line}\n{keys}", shows=shows)


CONSOLE = " pool = console\n"

RUNNING = [
    runs("streams merge", "echo 1; echo 2 >&2; echo 3", "1\n2\n3\n<end of stdout>"),
    runs(
        "output is a pipe",
        "echo 1 > /dev/stdout; test -p /dev/stderr",
        "1\n<end of stdout>\nexit 0",
    ),
    runs("no final newline", "printf abc", "abc"),
    runs("binary output", "printf 'a\\0b\\377\\r\\n'", "a\0b\\xff\r\n"),
    runs("much output", "seq 40000", "\n40000\n"),
    runs("shell", "echo $$0", "/bin/sh\n"),
    runs("default SIGPIPE", "yes | head -1", "y\n<end"),
    runs("no stray descriptors", "ls /proc/$$$$/fd; true", "0\n1\n2\n<end"),
    runs("own process group", "test $$(cut -d' ' -f5 /proc/$$$$/stat) = $$$$", "exit 0"),
    runs("background child holds the edge", "(sleep 0.05; echo late) &", "late\n"),
    runs("empty command", "", "exit"),
    runs("not found", "no-such-program", "code=127"),
    runs("shell syntax error", "if", "code=2"),
    runs("failure keeps its output", "echo half > o; echo why; false", "wrote o"),
    runs("failure with a description", "false", "[1/1] D\nFAILED", " description = D\n"),
    *(runs(f"exit {code}", f"exit {code}", f"[code={code}]") for code in (1, 2, 42, 129, 143, 255)),
    runs("exit 130", "exit 130", "interrupted by user"),
    runs("dies of KILL", "kill -KILL $$$$", "[code=137]"),
    runs("dies of SEGV", "ulimit -c 0; kill -SEGV $$$$", "[code=139]"),
    *(runs(f"dies of {s}", f"kill -{s} $$$$", "interrupted") for s in ("INT", "TERM", "HUP")),
    runs("console streams", "echo 1; echo 2 >&2", "2\n<end of stderr>", CONSOLE),
    runs("console failure", "echo why; exit 3", "why\nFAILED: [code=3]", CONSOLE),
    Scenario(
        "stdin is empty",
        RULES + "build o: run\n line = cat\n",
        "echo in | ninja",
        shows="cat\n<end",
    ),
    Scenario(
        "console stdin",
        RULES + "build o: run\n line = cat\n" + CONSOLE,
        "echo in | ninja",
        shows="cat\nin\n",
    ),
    Scenario("environment", RULES + "build o: say\n text = $$A\n", "A=b ninja", shows="\nb\n"),
    Scenario(
        "all outputs named", RULES + "build a b$ c | d: run\n line = false\n", shows="a b c d \n"
    ),
    Scenario(
        "output after output",
        RULES + "build a: run\n line = printf a\nbuild b: run\n line = printf b\n",
        shows="[2/2]",
    ),
    Scenario(
        "nested build",
        RULES + "build o: run\n line = ninja -C d\n",
        files={"d/build.ninja": RULES + "build p: make\n"},
        shows="wrote d/p",
    ),
    Scenario(
        "nested build in the same folder",
        RULES + "build o: run\n line = ninja p\nbuild p: make\n",
        "ninja o",
        shows="wrote p",
    ),
]

FAILURES = RULES + "".join(f"build f{n}: run\n line = exit {n}\n" for n in (3, 5, 4))
FAILURES += "build good: make\nbuild blocked: cat f3\n"

KEEP_GOING = [
    Scenario(f"keep going {flags}", FAILURES, f"{BUILD} {flags}", shows=shows)
    for flags, shows in [
        ("", "subcommand failed"),
        ("-k1", "subcommand failed"),
        ("-k 2", "subcommands failed"),
        ("-k3", "exit 4"),
        ("-k4", "cannot make progress"),
        ("-k0", "cannot make progress"),
        ("-k -1", "cannot make progress"),
        ("-k0 f5 good", "exit 5"),
        ("-n", "[5/5]"),
        ("--quiet", "FAILED"),
    ]
]


def responds(name, *steps, shows, keys=""):
    rule = "rule r\n command = cat $rspfile > $out$then\n rspfile = $out.rsp\n"
    manifest = f"{rule} rspfile_content = $in_newline $more\nbuild o: r i j$ k\n{keys}"
    return Scenario(name, manifest, *steps, files={"i": "", "j k": ""}, shows=shows)


RESPONSE_FILES = [
    responds("rspfile removed", BUILD, shows="wrote o: \"i\\n'j k' \""),
    responds("rspfile kept on request", "ninja -d keeprsp", shows="wrote o.rsp"),
    responds("rspfile kept on failure", BUILD, keys=" then = ; false\n", shows="wrote o.rsp"),
    responds("rspfile replaced", "seq 99 > o.rsp", BUILD, shows="removed o.rsp"),
    responds("rspfile empty", BUILD, keys=" rspfile_content =\n", shows="wrote o: ''"),
    responds("rspfile in no folder", BUILD, keys=" rspfile = d/r\n", shows="exit"),
    responds("rspfile in a dry run", "ninja -n", shows="[1/1]"),
    responds(
        "rspfile content is hashed",
        BUILD,
        "echo ' more = 1' >> build.ninja",
        EXPLAIN,
        shows="command line changed",
    ),
]


def pooled(name, depth, shows="[3/3]"):
    edges = "build a: make\n pool = p\nbuild b: make\n pool = p\nbuild c: make\n"
    return Scenario(name, f"{RULES}d = 2\npool p\n depth = {depth}\n{edges}", shows=shows)


def awaits(name):
    """A shell line that ends when the file exists, or fails after a long while."""
    return f"timeout 60 sh -c 'until test -e {name}; do sleep 0.01; done'"


POOLS = [
    pooled("depth 1", "1"),
    pooled("depth 0", "0"),
    pooled("depth from a variable", "$d"),
    Scenario(
        "empty pool",
        "rule r\n command = :\n pool = console\nbuild a: r\n pool =\n",
        shows="[1/1] :",
    ),
    Scenario(
        "pool after a failure",
        RULES
        + "pool p\n depth = 1\nbuild a: run\n line = false\n pool = p\nbuild b: make\n pool = p\n",
        "ninja -j4 -k0",
        shows="wrote b",
    ),
    Scenario(
        "phony in a pool",
        RULES + "build a: phony b\n pool = console\nbuild b: make\n pool = console\n",
        shows="wrote b",
    ),
    Scenario(
        "console holds back other output",
        f"{RULES}build a: run\n line = {awaits('c')}; echo console\n description = A\n{CONSOLE}"
        "build b: say\n text = held\nbuild c: run b\n line = touch c; "
        f"{awaits('d')}\nbuild d: run a\n line = touch d\n pool = console\n",
        "ninja -j2 | grep -x -e console -e held",
        shows="console\nheld\n",
    ),
]


@each(RUNNING + KEEP_GOING + RESPONSE_FILES + POOLS)
def test_command(compare, scenario):
    compare(scenario)


def most_at_once(program, folder, width, *flags, head="", keys=""):
    """Runs six edges that each wait until `width` have started; returns the peak overlap."""
    wait = f"until test $$(grep -c + events) -ge {width}; do sleep 0.01; done"
    rule = f"rule r\n command = echo + >> events; {wait}; sleep 0.02; echo - >> events\n{keys}"
    edges = "".join(f"build o{n}: r\n" for n in range(6))
    write_all(folder, {"build.ninja": head + rule + edges})
    assert program.run(folder, *flags).code == 0
    events = (folder / "events").read_text().split()
    return max(events[:n].count("+") - events[:n].count("-") for n in range(len(events)))


def test_jobs_flag_limits_overlap(any_ninja, tmp_path):
    assert most_at_once(any_ninja, tmp_path, 3, "-j3") == 3


def test_zero_jobs_is_no_limit(any_ninja, tmp_path):
    assert most_at_once(any_ninja, tmp_path, 6, "-j0") == 6


def test_pool_limits_overlap(any_ninja, tmp_path):
    pool = {"head": "pool p\n depth = 2\n", "keys": " pool = p\n"}
    assert most_at_once(any_ninja, tmp_path, 2, "-j6", **pool) == 2


def test_console_runs_one_at_a_time(any_ninja, tmp_path):
    assert most_at_once(any_ninja, tmp_path, 1, "-j6", keys=CONSOLE) == 1


def test_load_limit_below_one_runs_one_at_a_time(any_ninja, tmp_path):
    assert most_at_once(any_ninja, tmp_path, 1, "-j6", "-l0.001") == 1
