"""The build log and the deps log: shared with stock, read in old versions, compacted, healed."""

import struct

import pytest
from harness.files import edit, snapshot, write_all
from harness.logs import DEPS_FLAG, old_hash, summarise_build_log, summarise_deps_log
from harness.scenario import BUILD, EXPLAIN, RULES, Scenario, each

NO_WORK = "ninja: no work to do.\n"

# The first command stands in for a compiler.
PROJECT = {
    "a.c": "",
    "b.c": "",
    "abc.h": "",
    "é.h": "",
    "build.ninja": """\
rule cc
  command = echo $out: abc.h é.h > $out.d && touch $out
  depfile = $out.d
  deps = gcc
rule link
  command = touch $out
  rspfile = link.rsp
  rspfile_content = $in
  restat = 1
build a.o: cc a.c
build b.o: cc b.c
build my$ app: link a.o b.o
""",
}


@pytest.fixture
def project(tmp_path):
    write_all(tmp_path / "project", PROJECT)
    return tmp_path / "project"


def commands_run(program, folder):
    outcome = program.run(folder, "-j1")
    assert outcome.code == 0, outcome
    return outcome.stdout.count("] ")


def assert_settled(folder, *programs):
    for program in programs:
        outcome = program.run(folder, "-d", "explain")
        assert (outcome.code, outcome.stdout, outcome.stderr) == (0, NO_WORK, "")


@pytest.mark.parametrize("stock_first", [True, False])
def test_programs_take_turns_without_a_rebuild(stock, ukemi, project, stock_first):
    first, second = (stock, ukemi) if stock_first else (ukemi, stock)
    assert commands_run(first, project) == 3
    assert_settled(project, second, first)
    for program, name, count in [(second, "a.c", 2), (first, "é.h", 3), (second, "abc.h", 3)]:
        edit(project, name, "new")
        assert commands_run(program, project) == count
        assert_settled(project, first, second)
    for tool in ("recompact", "restat"):
        assert second.run(project, "-t", tool).code == 0
        assert_settled(project, first, second)


def test_hashes_agree_for_every_length(compare):
    edges = "".join(f"build o{n}: run\n line = {':' + ' ' * (n - 1)}\n" for n in range(1, 200))
    compare(Scenario("lengths", RULES + edges, "ninja --quiet", shows="'# ninja log v7', 199"))


def test_old_hash_matches_a_known_value():
    assert old_hash("echo ran >> runs; touch o") == "1eaaaa473fc2b777"


def old_build(folder, version):
    """A finished build whose log has the old hash: commands of every length modulo eight."""
    commands = {f"o{n}": f"touch o{n} #{'é' * (n // 2)}{'x' * (n % 2)}" for n in range(9)}
    edges = "".join(f"build {out}: run {out}.in\n line = {c}\n" for out, c in commands.items())
    files = {f"{out}.in": "" for out in commands} | dict.fromkeys(commands, "")
    write_all(folder, {**files, "build.ninja": RULES + edges})
    rows = (
        f"0\t1\t{(folder / out).stat().st_mtime_ns}\t{out}\t{old_hash(command)}\n"
        for out, command in commands.items()
    )
    (folder / ".ninja_log").write_text(f"# ninja log v{version}\n{''.join(rows)}")
    return sorted((out, old_hash(command)) for out, command in commands.items())


def build_log(folder):
    return summarise_build_log((folder / ".ninja_log").read_bytes())


@pytest.mark.parametrize("version", [5, 6])
def test_old_log_is_read_and_kept_in_its_version(ukemi, tmp_path, version):
    folder, header = tmp_path / "project", f"# ninja log v{version}"
    hashes = old_build(folder, version)
    assert_settled(folder, ukemi)
    edit(folder, "o3.in", "new")
    assert commands_run(ukemi, folder) == 1
    assert build_log(folder) == (header, 10, hashes)
    for tool in ("recompact", "restat"):
        assert ukemi.run(folder, "-t", tool).code == 0
        assert build_log(folder) == (header, 9, hashes)
    assert_settled(folder, ukemi)


@pytest.mark.parametrize("version", [5, 6, 7])
def test_old_hash_still_detects_a_changed_command(ukemi, tmp_path, version):
    """Under a v7 header too, where ninja 1.11 leaves its old hashes."""
    folder = tmp_path / "project"
    old_build(folder, version)
    assert_settled(folder, ukemi)
    edit(folder, "build.ninja", (folder / "build.ninja").read_text().replace("o4 #", "o4  #"))
    assert commands_run(ukemi, folder) == 1
    assert_settled(folder, ukemi)


def test_takes_turns_with_an_old_ninja(old_ninja, ukemi, project):
    assert commands_run(old_ninja, project) == 3
    assert_settled(project, ukemi)
    edit(project, "abc.h", "new")
    assert commands_run(ukemi, project) == 3
    assert_settled(project, old_ninja, ukemi)


def repeat_log(times):
    return f"for n in $(seq {times}); do sed -n 2,4p .ninja_log >> .ninja_log; done"


def logged(name, *steps, shows):
    return Scenario(name, None, BUILD, *steps, EXPLAIN, EXPLAIN, files=PROJECT, shows=shows)


@each(
    [
        logged(
            "just too short to compact", repeat_log(32), BUILD, "wc -l < .ninja_log", shows="100\n"
        ),
        logged("compacted", repeat_log(33), BUILD, "wc -l < .ninja_log", shows="\n4\n"),
        logged(
            "not compacted by a dry run",
            repeat_log(40),
            "ninja -n",
            "wc -l < .ninja_log",
            shows="124\n",
        ),
        logged(
            "dead entries dropped",
            repeat_log(40),
            "sed -i '$d' build.ninja; rm my*",
            shows="v7', 2,",
        ),
        logged(
            "last line wins",
            "printf '1\\t2\\t3\\ta.o\\tabc\\n' >> .ninja_log",
            shows="command line changed for a.o",
        ),
        logged("extra column", "sed -i '2,$s/$/\\textra/' .ninja_log", shows=NO_WORK),
        logged("log too old", "sed -i 1s/7/3/ .ninja_log", shows="too old"),
        logged("log too new", "sed -i 1s/7/9/ .ninja_log", shows="too new"),
        logged(
            "deps of another version",
            "printf '# ninjadeps\\n\\3\\0\\0\\0' > .ninja_deps",
            shows="starting over",
        ),
        logged(
            "no-op writes nothing",
            "touch mark",
            BUILD,
            "find .ninja_* -newer mark",
            shows="mark\nexit 0",
        ),
    ]
)
def test_log(compare, scenario):
    compare(scenario)


def test_deps_log_is_compacted(any_ninja, project):
    assert commands_run(any_ninja, project) == 3
    path = project / ".ninja_deps"
    sound = path.read_bytes()
    last_record = sound[-24:]  # Its size, output, time, and two inputs.
    path.write_bytes(sound + last_record * 1100)
    assert_settled(project, any_ninja)
    assert len(path.read_bytes()) == len(sound)
    assert summarise_deps_log(path.read_bytes()) == summarise_deps_log(sound)


def deps_record(output, *inputs):
    body = struct.pack(f"<IQ{len(inputs)}I", output, 1, *inputs)
    return struct.pack("<I", DEPS_FLAG | len(body)) + body


def path_record(path, index):
    return struct.pack("<I", len(path) + 4) + path + struct.pack("<i", ~index)


DAMAGE = {
    "empty": lambda data: b"",
    "garbage": lambda data: bytes(range(1, 256)) * 3,
    "cut in the header": lambda data: data[:5],
    **{f"cut by {n}": lambda data, n=n: data[:-n] for n in (1, 2, 7, 20, 22, 30)},
    "short lines": lambda data: data + b"\nx\n1\t2\n",
    "zeros at the end": lambda data: data + bytes(64),
}
DEPS_DAMAGE = {
    "unknown input": lambda data: data + deps_record(0, 999),
    "negative input": lambda data: data + deps_record(0, 0xFFFFFFFF),
    "unknown output": lambda data: data + deps_record(1_000_000, 1),
    "record too short": lambda data: data + struct.pack("<II", DEPS_FLAG | 4, 0),
    "record too long": lambda data: data + struct.pack("<I", 0x7FFFFFF0),
    "path of a second writer": lambda data: data + path_record(b"x.h\0", 1),
    "path twice": lambda data: data + path_record(b"a.o\0", 4),
}


@pytest.mark.parametrize(
    ("log", "damage"),
    [
        pytest.param(log, damage, id=f"{log} {name}".replace(" ", "_"))
        for log, kinds in [(".ninja_log", DAMAGE), (".ninja_deps", DAMAGE | DEPS_DAMAGE)]
        for name, damage in kinds.items()
    ],
)
def test_damaged_log_heals_in_one_run(stock, ukemi, project, log, damage):
    assert commands_run(stock, project) == 3
    sound = snapshot(project)[".ninja_deps"]
    (project / log).write_bytes(damage((project / log).read_bytes()))
    edit(project, "a.c", "new")
    assert commands_run(ukemi, project) >= 2
    assert_settled(project, ukemi, stock)
    assert snapshot(project)[".ninja_deps"] == sound
