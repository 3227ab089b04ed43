"""Every `-t` tool prints and removes the same things in both programs."""

from harness.scenario import BUILD, EXPLAIN, RULES, Scenario, each

# The commands stand in for a compiler and a linker.
PROJECT = """\
pool heavy
  depth = 1
rule cc
  command = echo "$out: $in common.h $also" > $out.d && cat $in > $out
  description = CC $out
  depfile = $out.d
  deps = gcc
rule old_cc
  command = echo "$out: common.h" > $out.d && touch $out
  depfile = $out.d
rule link
  command = : @$out.rsp && touch $out app.map
  description = LINK $in
  rspfile = $out.rsp
  rspfile_content = $in_newline
  pool = heavy
rule gen
  command = touch $out
rule configure
  command = touch $out
  generator = 1
rule unused
  command = false
build config: configure config.in
build made.h: gen
build obj/b.o: cc b.c | config || made.h
  also = made.h
build obj/a.o: cc a.c
  also = made.h
build old.o: old_cc a.c with$ space.c
build app | app.map: link obj/b.o obj/a.o old.o |@ checked
build checked: gen app
build apart: gen b.c
build all: phony app
default all
"""
FILES = dict.fromkeys(["a.c", "b.c", "with space.c", "common.h", "config.in"], "")

FRESH = [
    ("targets", "all: phony"),
    ("targets depth", "all: phony"),
    ("targets depth 2", "  app: link"),
    ("targets depth 0", "      b.c"),
    ("targets depth x", "      b.c"),
    ("targets rule", "with space.c"),
    ("targets rule cc", "obj/a.o\nobj/b.o"),
    ("targets rule phony", "all\n"),
    ("targets rule gone", "exit 0"),
    ("targets all", "app.map: link"),
    ("targets dept", "did you mean 'depth'?"),
    ("targets nothing-like-it", "unknown target tool mode"),
    ("rules", "phony\nunused"),
    ("rules -d", "cc: CC ${out}"),
    ("commands", "touch made.h"),
    ("commands old.o apart old.o", "touch apart"),
    ("commands -s app", ": @app.rsp"),
    ("commands app -s", ": @app.rsp"),
    ("commands -s all", "exit 0"),
    ("commands a.c", "exit 0"),
    ("commands a.c^", "cat a.c"),
    ("inputs", "'with space.c'"),
    ("inputs old.o obj/b.o", "config.in"),
    ("inputs a.c", "exit 0"),
    *((f"inputs {flag} app", "a.c\0") for flag in ("-0", "--print0", "-0Ed")),
    *((f"inputs {flag} app", "\nwith space.c") for flag in ("-E", "--no-shell-escape")),
    *((f"inputs {flag} app", "b.c\nconfig.in") for flag in ("-d", "--dependency-order")),
    ("multi-inputs", "all\tb.c"),
    ("multi-inputs old.o obj/a.o", "obj/a.o\ta.c"),
    *((f"multi-inputs {f} app", "app::b.c") for f in ("-d ::", "-d::", "--delimiter=::")),
    *((f"multi-inputs {flag} app", "b.c\0") for flag in ("-0", "--print0")),
    ("multi-inputs -d", "requires an argument"),
    *((f"{tool} --help", "Usage") for tool in ("inputs", "multi-inputs")),
    ("query app", "  validations:\n    checked"),
    ("query checked", "validation for:"),
    ("query obj/b.o a.c made.h", "    || made.h"),
    ("query app.map all", "input: phony"),
    ("query app gone", "unknown target 'gone'"),
    ("query", "expected a target"),
    ("graph", "digraph ninja"),
    ("graph obj/b.o", "style=dotted"),
    ("graph obj/a.o apart made.h a.c", 'label=" cc"'),
    ("compdb", '"output": "all"'),
    ("compdb cc", '"file": "b.c"'),
    ("compdb link cc gone", "@app.rsp"),
    ("compdb cc cc", '"file": "b.c"'),
    ("compdb -x link", "obj/b.o obj/a.o old.o &&"),
    ("compdb gone", "[\n]"),
    ("compdb-targets app", '"file": "config.in"'),
    ("compdb-targets -x all apart", "obj/b.o obj/a.o old.o &&"),
    ("compdb-targets a.c", "is not a target"),
    ("compdb-targets", "expects the name of at least one target"),
    ("deps", "exit 0"),
    ("deps app", "deps not found"),
    ("missingdeps", "No missing dependencies"),
    ("clean", "0 files"),
    ("cleandead", "0 files"),
    ("recompact", "exit 0"),
    ("restat", "exit 0"),
    *(
        (f"{tool} gone", "unknown target 'gone'")
        for tool in [
            "commands",
            "inputs",
            "multi-inputs",
            "graph",
            "compdb-targets",
            "deps",
            "missingdeps",
        ]
    ),
    *(
        (f"{tool} {flag}", "sage")
        for tool in [
            "clean",
            "commands",
            "inputs",
            "multi-inputs",
            "compdb",
            "compdb-targets",
            "rules",
            "restat",
        ]
        for flag in ("-h", "-Z")
    ),
]

FORGET_APART = "sed -i '/^build apart/d' build.ninja"

BUILT = [
    (["ninja -t clean"], "removed app.map"),
    (["ninja -v -t clean"], "Remove old.o.d"),
    (["ninja -n -t clean"], "Remove app.rsp"),
    (["ninja --quiet -t clean"], "removed app"),
    (["ninja -t clean -g"], "removed config"),
    (["ninja -v -t clean obj/b.o"], "Target obj/b.o"),
    (["ninja -v -t clean ./all apart all"], "Target all"),
    (["ninja -t clean a.c"], "0 files"),
    (["ninja -t clean gone old.o"], "unknown target 'gone'"),
    (["ninja -t clean ''"], "exit 1"),
    (["ninja -v -t clean -r cc link"], "Rule cc"),
    (["ninja -v -t clean -r configure old_cc"], "removed config"),
    (["ninja -v -t clean -r phony"], "Rule phony"),
    (["ninja -t clean -r gone gen"], "unknown rule 'gone'"),
    (["ninja -t clean -r"], "expected a rule to clean"),
    (["rm app; mkdir app", "ninja -t clean"], "removed app/"),
    (["rm app; mkdir app; touch app/f", "ninja -t clean"], "Directory not empty"),
    (["rm app; ln -s gone app", "ninja -n -t clean", "ninja -t clean"], "removed app"),
    ([FORGET_APART, "ninja -t cleandead"], "removed apart"),
    ([FORGET_APART, "ninja -n -t cleandead"], "Remove apart"),
    ([FORGET_APART, "ninja -v -t cleandead"], "Remove apart"),
    (["sed -i '/^build made.h/d' build.ninja", "ninja -t cleandead"], "0 files"),
    (["ninja -t deps"], "(VALID)"),
    (["ninja -t deps obj/a.o old.o"], "old.o: deps not found"),
    (["touch obj/a.o; rm obj/b.o", "ninja -t deps"], "(STALE)"),
    (["ninja -t missingdeps"], "Missing dep: obj/a.o uses made.h (generated by gen)"),
    (["ninja -t missingdeps obj/b.o"], "No missing dependencies"),
    (["echo 'old.o: made.h' > old.o.d", "ninja -t missingdeps old.o"], "exit 3"),
    (["ninja -t query common.h obj/a.o"], "common.h:"),
    (["ninja -t inputs obj/a.o", "ninja -t graph obj/a.o"], "digraph"),
    (["touch a.c", BUILD, "ninja -t recompact", EXPLAIN], "no work to do"),
    ([FORGET_APART, "rm apart", "ninja -t recompact"], "wrote .ninja_log"),
    ([FORGET_APART, "ninja -t recompact"], "exit 0"),
    (["sed -i '/deps = gcc/d' build.ninja", "ninja -t recompact"], "wrote .ninja_deps: '[]'"),
    (["touch b.c; touch apart", "ninja -t restat", f"{EXPLAIN} apart"], "no work to do"),
    (["touch b.c; touch apart", "ninja -t restat apart", f"{EXPLAIN} apart"], "no work to do"),
    (["touch b.c", "touch apart", "ninja -t restat app x", f"{EXPLAIN} apart"], "recorded mtime"),
    (["rm build.ninja apart", "ninja -t restat", "grep apart .ninja_log | cut -f3"], "0\n<end"),
]

ODD = [
    Scenario(
        "compdb escapes",
        RULES + 'build a"b: say c\\d\n text = "\\ \t\b\f\x01\x7f é /\n',
        "ninja -t compdb",
        shows="\\u0001",
    ),
    Scenario(
        "compdb expands each spelling",
        "rule r\n command = $line\n rspfile = f.rsp\n rspfile_content = $in_newline\n"
        + "".join(
            f"build o{number}: r a b\n line = {line}\n"
            for number, line in enumerate(
                ["cc @f.rsp z", "cc -f f.rsp z", "cc --option-file=f.rsp z", "cc f.rsp", "f.rsp"]
            )
        ),
        "ninja -t compdb -x",
        shows="cc a b z",
    ),
    Scenario(
        "compdb of other inputs",
        RULES + "build a: make | i\nbuild b: make || i\nbuild c: make\n",
        "ninja -t compdb",
        "ninja -t compdb-targets a b c",
        shows='"output": "b"',
    ),
    Scenario("graph of odd names", RULES + 'build a\\b: cat c"d\n', "ninja -t graph", shows="a/b"),
    Scenario(
        "inputs through phony",
        RULES + "build p: phony i\nbuild a: cat p\n",
        "ninja -t inputs a",
        "ninja -t multi-inputs a",
        shows="i\n",
    ),
    Scenario(
        "tools on a cycle",
        RULES + "build a: cat b\nbuild b: cat a\n",
        "ninja -t targets",
        "ninja -t commands a",
        "ninja -t inputs a",
        "ninja -t graph a",
        shows="root nodes",
    ),
    Scenario(
        "rules of a subninja",
        "subninja s\n",
        "ninja -t rules",
        "ninja -t clean -r make",
        files={"s": RULES},
        shows="unknown rule",
    ),
    Scenario(
        "rules with escapes",
        "rule r\n command = c\n description = a$$b$ ${c}d $e\n",
        "ninja -t rules -d",
        shows="r: a$b",
    ),
    Scenario(
        "tools with builddir",
        RULES + "builddir = b\nbuild a: make\n",
        BUILD,
        "ninja -t restat",
        "ninja -t recompact",
        "ninja -t cleandead",
        "ninja -t clean",
        shows="removed a",
    ),
]


def fresh(arguments, shows):
    return Scenario(arguments, PROJECT, f"ninja -t {arguments}", files=FILES, shows=shows)


def built(steps, shows):
    build = f"{BUILD} -d keeprsp all apart"
    return Scenario(" ".join(steps), PROJECT, build, *steps, files=FILES, shows=shows)


@each([fresh(*row) for row in FRESH] + ODD)
def test_before_a_build(compare, scenario):
    compare(scenario)


@each([built(*row) for row in BUILT])
def test_after_a_build(compare, scenario):
    compare(scenario)


def test_urtle_succeeds(any_ninja, tmp_path):
    assert any_ninja.run(tmp_path, "-t", "urtle").code == 0
