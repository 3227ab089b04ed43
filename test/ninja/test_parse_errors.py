"""Invalid manifests get the same message, line and caret from both programs."""

from harness.scenario import BUILD, Scenario, each

R = "rule r\n  command = c\n"
LONG = "x" * 100

ERRORS = [
    ("word alone", "word\n", "expected '=', got newline"),
    ("word at the end", "word", "expected '=', got eof"),
    ("two words", "a b\n", "expected '=', got identifier"),
    ("word and colon", "a: b\n", "expected '=', got ':'"),
    ("word and keyword", "a build\n", "got 'build'"),
    ("word and junk", "a ?\n", "got lexing error"),
    ("no final newline", "a = 1", "unexpected EOF"),
    ("comment at the end", "a = 1\n# c", "lexing error"),
    ("spaces at the end", "a = 1\n  ", "unexpected indent"),
    ("continuation at the end", "a = $\n", "unexpected EOF"),
    ("dollar at the end", "a = $", "bad $-escape"),
    ("junk", "a = 1\n\n%\n", "3: lexing error"),
    ("accent in a name", "é = 1\n", "lexing error"),
    ("lone carriage return", "a = 1\rb\n", "lexing error"),
    ("error after crlf", "a = 1\r\nb\r\n", "2: expected '='"),
    *(
        (f"starts with {n}", f"{t} a\n", "unexpected")
        for n, t in enumerate(["=", ":", "|", "||", "|@"])
    ),
    ("indented statement", "a = 1\n  b = 2\n", "unexpected indent"),
    ("blank line ends a block", R + "\n  description = d\n", "unexpected indent"),
    ("line of spaces ends a block", R + "  \n  description = d\n", "unexpected indent"),
    ("bad escape", "a = b $! c\n", "bad $-escape"),
    ("escaped pipe", R + "build a$|b: r\n", "bad $-escape"),
    ("open brace", "a = ${b\n", "bad $-escape"),
    ("empty braces", "a = ${}\n", "bad $-escape"),
    ("space in braces", "a = ${b c}\n", "bad $-escape"),
    ("bad escape after a continuation", "a = b$\n  c$\n  $(d)\n", "3: bad $-escape"),
    ("long line cut", f"a = $!{LONG}\n", "...\n"),
    ("error beyond the context", f"a = {LONG}$!\n", "bad $-escape"),
    *((f"column {n}", f"a = {'x' * (n - 4)}$!\n", "bad $") for n in (69, 70, 71, 72, 73)),
    ("rule without name", "rule\n", "expected rule name"),
    ("rule with two names", "rule a b\n", "expected newline, got identifier"),
    ("rule named by a variable", "rule $a\n", "expected rule name"),
    ("rule twice", R + R, "duplicate rule 'r'"),
    ("rule phony", "rule phony\n  command = c\n", "duplicate rule 'phony'"),
    ("rule without command", "rule r\n  description = d\n", "expected 'command =' line"),
    ("rule without body", "rule r\nbuild a: r\n", "expected 'command =' line"),
    ("empty command", "rule r\n  command =\n", "expected 'command =' line"),
    ("unknown rule key", R + "  colour = red\n", "unexpected variable 'colour'"),
    ("rule key without value", R + "  restat\n", "expected '='"),
    ("rule key missing", R + "  = 1\n", "expected variable name"),
    ("rspfile alone", R + "  rspfile = f\n", "both specified"),
    ("rspfile_content alone", R + "  rspfile_content = f\n", "both specified"),
    ("build alone", "build\n", "expected path"),
    ("build without output", R + "build : r\n", "expected path"),
    ("build with an empty group only", R + "build |: r\n", "expected path"),
    ("build without colon", R + "build a r\n", "($ also escapes ':')"),
    ("order-only output", R + "build a || b: r\n", "expected ':', got '||'"),
    ("validation output", R + "build a |@ b: r\n", "expected ':', got '|@'"),
    ("build without rule", "build a:\n", "expected build command name"),
    ("unknown rule", R + "build a: rr b\n", "unknown build rule 'rr'"),
    ("rule defined too late", "build a: r\n" + R, "unknown build rule 'r'"),
    ("second colon", R + "build a: r b: c\n", "expected newline, got ':'"),
    ("implicit after order-only", R + "build a: r || b | c\n", "expected newline, got '|'"),
    ("order-only after validation", R + "build a: r |@ b || c\n", "expected newline, got '||'"),
    ("implicit twice", R + "build a: r | b | c\n", "expected newline, got '|'"),
    ("build cut short", R + "build a: r b", "unexpected EOF"),
    ("binding without value", R + "build a: r\n  x\n", "expected '='"),
    ("binding without name", R + "build a: r\n  $x = 1\n", "expected variable name"),
    ("empty output", R + "build $e: r\n", "empty path"),
    ("empty input", R + "build a: r $e\n  x = 1\nbuild b: r\n", "empty path"),
    ("empty validation", R + "build a: r |@ $e\n", "empty path"),
    ("output of two edges", R + "build a: r\nbuild ./a: r\n", "multiple rules generate a"),
    ("implicit output of two edges", R + "build a: r\nbuild b | a: r\n\n", "multiple rules"),
    ("output twice in an edge", R + "build a a: r\n", "defined as an output multiple times"),
    ("unknown pool", R + "build a: r\n  pool = p\n", "unknown pool name 'p'"),
    ("unknown pool of a rule", R + "  pool = p\nbuild a: r\n", "unknown pool name 'p'"),
    ("dyndep not an input", R + "build a: r\n  dyndep = d\n", "dyndep 'd' is not an input"),
    ("pool without name", "pool\n", "expected pool name"),
    ("pool with two names", "pool a b\n", "expected newline"),
    ("pool twice", "pool p\n  depth = 1\npool p\n  depth = 1\n", "duplicate pool 'p'"),
    ("pool console", "pool console\n  depth = 1\n", "duplicate pool 'console'"),
    ("pool without depth", "pool p\n", "expected 'depth =' line"),
    ("negative depth", "pool p\n  depth = -1\n", "invalid pool depth"),
    ("unknown pool key", "pool p\n  width = 1\n", "unexpected variable 'width'"),
    ("default alone", "default\n", "expected target name"),
    ("unknown default", R + "build a: r\ndefault a b\n", "unknown target 'b'"),
    ("default too early", R + "default a\nbuild a: r\n", "unknown target 'a'"),
    ("empty default", "default $e\n", "empty path"),
    ("colon in default", R + "build a: r\ndefault a:\n", "expected newline, got ':'"),
    ("missing include", "include gone\n", "loading 'gone': No such file"),
    ("missing subninja", "a = 1\nsubninja gone\n", "loading 'gone': No such file"),
    ("include of nothing", "include\n", "loading ''"),
    ("include of a folder", "include .\n", "loading '.'"),
    ("variable cycle", "rule r\n command = $command\nbuild a: r\n", "command -> command"),
    (
        "longer variable cycle",
        "rule r\n command = $description\n description = $depfile\n depfile = $description\n"
        "build a: r\n",
        "cycle in rule variables",
    ),
]

ACROSS_FILES = [
    ("error in an include", "include s\n", "\nbad\n", "s:2: expected '='"),
    ("error in a subninja", "subninja ./s\n", "rule\n", "./s:1: expected rule name"),
    ("error after an include", "include s\nbad\n", "a = 1\n", "build.ninja:2"),
    ("include of two files", "include s s\n", "", "expected newline"),
    ("include cut short", "include s\n", "a = 1", "s:1: unexpected EOF"),
    ("rule again in an include", R + "include s\n", R, "duplicate rule"),
    ("rule of a subninja", "subninja s\nbuild a: r\n", R, "unknown build rule"),
    ("output again in a subninja", R + "build a: r\nsubninja s\n", "build a: r\n", "s:2: multiple"),
    ("output after a subninja", R + "subninja s\nbuild a: r\n", "build a: r\n", "ninja:5: multi"),
    (
        "pool of the parent too late",
        R + "subninja s\npool p\n depth = 1\n",
        "build a: r\n pool = p\n",
        "unknown pool",
    ),
    ("rule of the parent too late", "subninja s\n" + R, "build a: r\n", "unknown build rule"),
    ("first error wins", "subninja s\nbad\n", "worse\n", "s:1"),
]


@each(
    [Scenario(name, text, shows=shows) for name, text, shows in ERRORS]
    + [Scenario(name, text, files={"s": s}, shows=shows) for name, text, s, shows in ACROSS_FILES]
    + [Scenario("no manifest", None, BUILD, "ninja -t targets", shows="loading 'build.ninja'")]
)
def test_error(compare, scenario):
    compare(scenario)
