"""Slashes, drives, shares, case, quoting, Unicode and length, in manifests and in depfiles."""

import pytest
from harness.files import edit, write_all
from harness.scenario import BUILD, EXPLAIN, Scenario, each
from windows.ninja.project import edge

SHOW = "rule show\n  command = tool line $in > $out\n"
COPY = "rule copy\n  command = tool copy $in $out\n"

# As the manifest has it, and as the command gets it.
SPELLINGS = [
    ("a\\b/c\\d", "a\\b/c\\d"),
    (".\\a\\\\b\\.\\c", "a\\b\\c"),
    ("a\\b/..\\c", "a\\c"),
    ("a/b\\../c", "a/c"),
    ("..\\../a\\..", "..\\.."),
    ("a\\", "a"),
    ("\\", "\\"),
    ("\\a", "\\a"),
    ("C$:\\a\\..\\b", "C:\\b"),
    ("c$:/a", "c:/a"),
    ("C$:\\", "C:"),
    ("c$:a", "c:a"),
    ("C$:\\a\\..\\..\\b", "b"),
    ("\\\\host\\share\\a", "\\\\host\\share\\a"),
    ("//host/share/a/..", "//host/share"),
    ("///a", "//a"),
    ("\\\\?\\C$:\\a", "\\\\?\\C:\\a"),
    ("\\\\.\\pipe\\a", "\\\\pipe\\a"),
    ("a\\b a/b", "a\\b a\\b"),
    ("a/b a\\b", "a/b a/b"),
    ("A a", "A a"),
    ("d\\" * 63 + "f", "d\\" * 63 + "f"),
    ("d\\" * 70 + "f", "d\\" * 64),
    ("a$ b\\c", '"a b\\c"'),
    ('a"b', '"a\\"b"'),
    ('a\\"b', '"a\\\\\\"b"'),
    ("a&b a'b a^b a%b (a) a$$b a\tb é", "a&b a'b a^b a%b (a) a$b a\tb é"),
]


def spelled(number, written, meant):
    steps = ["ninja -t commands", "ninja -t query o"]
    manifest = f"{SHOW}build o: show {written}\n"
    return Scenario(f"spelling {number}", manifest, *steps, shows=f"line {meant}")


PROJECT = f"""{COPY}
builddir = out\\logs
build out\\a.o | out\\a$ é.pdb: copy src\\a.c | src/a.h || out\\dir
build out/b\\b.o: copy out/a.o
build out\\dir: phony
"""
SOURCES = {"src/a.c": "a", "src/a.h": ""}

TOOLS = [
    ("targets all", "out/b/b.o: copy"),
    ("targets depth 0", "    src/a.c"),
    ("targets rule", "src/a.c"),
    ("commands 'out\\b/b.o'", "out\\a.o out/b\\b.o"),
    ("inputs out/b/b.o", "src\\a.c"),
    ("inputs -E -d 'out\\b\\b.o'", "src\\a.c"),
    ("multi-inputs 'out\\a.o'", "src\\a.c"),
    ("query 'out\\a.o' 'src\\a.h'", "    src/a.c"),
    ("graph", 'label="out/a.o"'),
    ("compdb", '"directory": "Z:\\\\'),
    ("compdb-targets 'out\\a.o'", '"file": "src/a.c"'),
    ("missingdeps", "No missing"),
]
CALLS = [
    (["ninja '.\\out\\a.o'", "ninja 'src\\a.c^'"], "tool copy src\\a.c out\\a.o"),
    ([EXPLAIN, "touch src/a.h", EXPLAIN], "most recent input src/a.h"),
    (["rm src/a.c", BUILD], "'src/a.c', needed by 'out/a"),
    (["ninja OUT/a.o", "ninja 'out\\a.oo'"], "did you mean 'out/a.o'"),
    (["ninja -C 'src\\' -f '..\\build.ninja' -t targets"], "out/b/b.o"),
    (['cd /; ninja -j1 -C "Z:$OLDPWD"'], "Entering directory `Z:/"),
    ([BUILD, "chmod a-w out/a.o", "ninja -v -t clean"], "removed out/a.o"),
    ([BUILD, "ninja -v -t clean 'out\\a.o'"], "Remove out/a.o"),
    ([BUILD, "sed -i '/b.o:/d' build.ninja", "ninja -v -t cleandead"], "Remove out/b/b.o"),
]


def copies(name, statement, *steps, shows, files):
    steps = [EXPLAIN, EXPLAIN, *steps]
    return Scenario(name, f"{COPY}build {statement}\n", *steps, files=files, shows=shows)


DISK = [
    copies("case", "O: copy D\\I", "touch d/i", EXPLAIN, files={"d/i": ""}, shows="input D/I"),
    copies(
        "case without the cache",
        "o: copy I",
        "ninja -d nostatcache",
        files={"i": ""},
        shows="no work",
    ),
    copies(
        "unicode", "é\\漢$ 😀: copy ü", "ninja -t clean", files={"ü": ""}, shows="removed é/漢 😀"
    ),
    copies("wildcard", "o: copy a*", files={"ab": ""}, shows="'a*', needed by 'o', missing"),
    copies(
        "folder",
        "o: copy i | d\\ .",
        "touch d/g",
        EXPLAIN,
        files={"i": "", "d/f": ""},
        shows="recent input",
    ),
    copies("drive", "o: copy i | C$:\\windows\\win.ini", files={"i": ""}, shows="no work"),
    copies("missing drive", "o: copy Q$:\\i", files={}, shows="'Q:/i', needed by 'o'"),
    Scenario(
        "included",
        "include d\\é.ninja\nsubninja d\\gone.ninja\n",
        files={"d/é.ninja": "a = 1\n"},
        shows="loading 'd\\gone.ninja'",
    ),
    Scenario(
        "dyndep",
        f"{COPY}build d\\o: copy i || d\\dd\n dyndep = d/dd\nbuild d\\m: copy i\n",
        "ninja -j1 d/o",
        "ninja -t query d/o",
        files={"i": "", "d/dd": "ninja_dyndep_version = 1\r\nbuild d\\o | d\\x: dyndep | d/m\r\n"},
        shows="[1/2] tool copy i d\\m",
    ),
    Scenario(
        "regenerated",
        f"{COPY}build d\\m.ninja: copy next\n generator = 1\n",
        "cp build.ninja d/m.ninja",
        "touch next",
        "ninja -j1 -f 'd\\m.ninja'",
        files={"next": f"{COPY}build new: copy next\n", "d/f": ""},
        shows="wrote new",
    ),
]

DEPFILES = [
    ("backslashes", "d\\o: s\\a.h .\\s/b\\..\\a.h\r\n", "    s/a.h\n"),
    ("other slash", "d/o: \\\r\n s\\a.h \\\r\n", "    s/a.h\n"),
    ("drives", "d\\o: C:\\windows\\win.ini c\\:\\windows\\win.ini\r\n", "    c:/windows/win.ini"),
    ("spaces", "d\\o : C:/Program\\ Files\\é.h\r\n", "    C:/Program Files/é.h"),
    ("share", "d\\o: \\\\?\\C:\\windows\\win.ini\r\n", "#deps"),
    ("target in another case", "D\\O: s\\a.h\r\n", "#deps 1"),
]


def depfile(name, text, shows):
    """With `deps`, and then without."""
    rule = "rule cc\n command = tool copy given $depfile write $out\n depfile = $out.d\n"
    manifest = f"{rule} deps = gcc\nbuild d\\o: cc\n"
    steps = [BUILD, "ninja -t deps", EXPLAIN, "sed -i /gcc/d build.ninja", BUILD, EXPLAIN]
    return Scenario(name, manifest, *steps, files={"given": text, "s/a.h": ""}, shows=shows)


@each(
    [spelled(number, *row) for number, row in enumerate(SPELLINGS)]
    + [Scenario(t, PROJECT, f"ninja -t {t}", files=SOURCES, shows=shows) for t, shows in TOOLS]
    + [Scenario(" ".join(s), PROJECT, *s, files=SOURCES, shows=shows) for s, shows in CALLS]
    + DISK
    + [depfile(*row) for row in DEPFILES]
)
def test_path(compare, scenario):
    compare(scenario)


@pytest.mark.parametrize("prefix", ["", "\\\\?\\"], ids=["drive", "verbatim"])
def test_absolute_paths(stock, ukemi, project, wine, prefix):
    root = prefix + wine.path(project.folder).replace(":", "$:")
    project.write(COPY, f"build {root}\\new\\o: copy {root}\\i\n", files={"i": "text"})
    (project / "new").mkdir()
    project.build(ukemi)
    assert (project / "new/o").read_text() == "text"
    project.assert_settled(ukemi, stock)


def test_a_share(stock, ukemi, project, wine):
    """Wine takes a folder under dosdevices/unc for the share."""
    share = wine.prefix / "dosdevices/unc/fake-host/share"
    write_all(share, {"i": "text"})
    project.write(COPY, "build \\\\fake-host\\share\\new\\o: copy //fake-host/share/i\n")
    project.build(ukemi)
    assert (share / "new/o").read_text() == "text"
    project.assert_settled(ukemi, stock)


def test_paths_over_260_characters(stock, ukemi, project, wine):
    """Stock refuses them unless the machine has opted in."""
    deep = "/".join(["a folder with a long name é"] * 12)
    written = deep.replace(" ", "$ ")
    keys = f" rspfile = {deep}/new/rsp\n rspfile_content = text\n deps = gcc\n depfile = {deep}/d\n"
    files = {f"{deep}/i": "", f"{deep}/h": "", "given": "o: " + deep.replace(" ", "\\ ") + "/h\n"}
    full = "\\\\?\\" + wine.path(project / deep)
    line = f'tool copy "{full}\\new\\rsp" "{full}\\new\\o" copy given "{full}\\d"'
    project.write(edge(line, f"{written}/new/o: run {written}/i", keys), files=files)
    assert "longer than 260" in project.run(stock).stderr
    project.build(ukemi)
    assert [path.read_text() for path in (project / deep / "new").iterdir()] == ["text"]
    project.assert_settled(ukemi)
    edit(project.folder, f"{deep}/h", "new")
    assert "[1/1]" in project.build(ukemi)
    assert "1 files" in project.build(ukemi, "-t", "clean")
