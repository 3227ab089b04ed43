"""Valid manifests mean the same to both programs."""

from harness.scenario import BUILD, RULES, Scenario, each

COMMANDS = "ninja -t commands"


def expands(name, text, shows, files=None):
    return Scenario(name, RULES + text, COMMANDS, "ninja -t targets all", shows=shows, files=files)


def value(name, text, shows):
    return expands(name, f"x = X\nx.y = DOT\nx-y_1 = DASH\nbuild o: say\n  text = {text}\n", shows)


VALUES = [
    value("dollar", "a$$b", "echo a$b"),
    value("space and colon", "$ a$ b$:c:d|e", "echo  a b:c:d|e"),
    value("continuation", "a$\n      b $\n c", "echo ab c"),
    value("empty continuation lines", "a$\n$\n  b", "echo ab"),
    value("braces", "${x}y $xy.", "echo Xy ."),
    value("dot only in braces", "$x.y ${x.y}", "echo X.y DOT"),
    value("dash underscore digit", "$x-y_1", "echo DASH"),
    value("hash is text", "a # b", "echo a # b"),
    value("trailing spaces stay", "a  ", "echo a  \n"),
    value("equals sign", "= a=b", "echo = a=b"),
    value("tab inside", "a\tb", "echo a\tb"),
    value("utf-8", "é漢", "echo é漢"),
    value("no second expansion", "$${x}", "echo ${x}"),
    value("empty", "", "echo \n"),
    value("in and out are empty in bindings", "<$in$out>", "echo <>"),
    Scenario("latin-1", b"rule r\n command = echo \xe9\xff\nbuild \xe9: r\n", shows="\\xe9\\xff"),
]

LAYOUT = [
    Scenario("empty manifest", "", shows="no work to do"),
    Scenario("only comments", "# a\n  # b\n\n   \n", shows="no work to do"),
    expands("comment in a block", "build o: say\n# a\n  # b\n  text = t\n", "echo t"),
    expands("comment does not continue", "# a $\nbuild o: say\n", "o: say"),
    expands("no spaces", "a=1\nbuild o|p:cat i|j||k|@v\n x=1\nbuild v:phony\n", "cat i > o"),
    expands("many spaces", "build   o   |  p  :  cat   i  |  j  ||  k  \n", "cat i > o"),
    expands("continued paths", "build a $\n  b$\n  c: $\n cat $\n i\n", "cat i > a bc"),
    expands("continued name", "text $\n = $\n t\nbuild o: say\n", "echo t"),
    expands("uneven indentation", "build o: say\n      a = 1\n text = t\n", "echo t"),
    expands("empty groups", "build o |: cat i | || |@\n", "cat i > o"),
    expands("only implicit outputs", "build | o: cat i\n", "o: cat"),
    expands("keywords as paths", "build rule: cat build pool default\n", "build pool default"),
    expands("keyword prefixes", "builder = 1\nrules = 2\nbuild o$builder$rules: make\n", "o12"),
    expands("keyword as a binding", "build o: say\n  rule = 1\n  build = 2\n", "o: say"),
    expands("odd rule name", "rule a.b-c_9\n command = c\nbuild o: a.b-c_9\n", "o: a.b-c_9"),
    expands("repeated rule key", "rule r\n command = a\n command = b\nbuild o: r\n", "\nb\n"),
    expands("repeated input", "build o: cat i i ./i\n", "cat i i i"),
    Scenario(
        "crlf",
        (RULES + "# c\n\nbuild o: say $\n  i\n  text = a$\n  b\n").replace("\n", "\r\n"),
        shows="echo ab\n",
        files={"i": ""},
    ),
]

SCOPES = [
    expands("value expands when read", "a = 1\ntext = $a\na = 2\nbuild o: say\n", "echo 1"),
    expands("value extends itself", "text = a\ntext = $text b\nbuild o: say\n", "echo a b"),
    expands("rule sees the last value", "text = 1\nbuild o: say\ntext = 2\n", "echo 2"),
    expands("binding sees the value so far", "a = 1\nbuild o: say\n text = $a\na = 2\n", "echo 1"),
    expands("bindings ignore siblings", "a = 1\nbuild o: say\n a = 2\n text = $a\n", "echo 1"),
    expands("last binding wins", "build o: say\n text = 1\n text = 2$text\n", "echo 2\n"),
    expands("empty binding hides the file's", "text = 1\nbuild o: say\n text =\n", "echo \n"),
    expands("paths see bindings", "a = 1\nbuild o$a: cat i$a\n a = 2\n", "cat i2 > o2"),
    expands("path from a variable is one path", "a = x y\nbuild o: cat $a\n", "cat 'x y'"),
    expands("edge overrides command", "build o: say\n command = own $out.\n", "own .\n"),
    expands("in cannot be rebound", "in = x\nbuild o: cat i\n out = y\n", "cat i > o"),
    expands(
        "file beats rule only on a bare edge",
        "command = file\nbuild a: make\nbuild b: make\n x = 1\n",
        "file\necho made > b",
    ),
    expands(
        "rule keys see each other",
        "rule r\n command = $description $depfile $depfile\n description = D $out\n"
        " depfile = $out.d\nbuild o: r\n",
        "D o o.d o.d",
    ),
    expands(
        "include shares the scope",
        "text = 1\ninclude i.ninja\nbuild b: inner\n",
        "inner 2",
        {"i.ninja": "text = 2\nrule inner\n command = inner $text\nbuild a: say\n"},
    ),
    expands(
        "subninja has its own scope",
        "text = 1\nsubninja s.ninja\nbuild b: say\n",
        "echo 12\necho 1\n",
        {"s.ninja": "text = ${text}2\nbuild a: say\n"},
    ),
    expands(
        "subninja sees the parent's last value",
        "text = 1\nsubninja s.ninja\ntext = 2\n",
        "echo 2\necho 1\n",
        {"s.ninja": "build a: say\nbuild b: say\n text = $text\n"},
    ),
    expands(
        "subninja shadows a rule",
        "subninja s.ninja\nbuild c: say\n",
        "echo \nshadow\necho \n",
        {"s.ninja": "build a: say\nrule say\n command = shadow\nbuild b: say\n"},
    ),
    expands(
        "subninja defines phony",
        "subninja s.ninja\n",
        "not phony",
        {"s.ninja": "rule phony\n command = not phony\nbuild a: phony\n"},
    ),
    expands(
        "rule beats the parent file in a subninja",
        "command = parent\nsubninja s.ninja\n",
        "echo made > a",
        {"s.ninja": "build a: make\n"},
    ),
    expands(
        "nested paths start at the top",
        "d = sub\nsubninja $d/a$ b.ninja\n",
        "echo deep",
        {"sub/a b.ninja": "text = deep\ninclude sub/c\n", "sub/c": "build o: say\n"},
    ),
    expands(
        "same file twice",
        "n = 1\nsubninja s\nn = 2\ninclude s\n",
        "o1: make\no2: make",
        {"s": "build o$n: make\n"},
    ),
    expands(
        "pools and defaults are global",
        "subninja s\nbuild b: make\n pool = p\n",
        "echo made > a\n<end",
        {"s": "pool p\n depth = 1\nbuild a: make\ndefault a\n"},
    ),
    expands(
        "sibling subninjas stay apart",
        "subninja s\nsubninja t\n",
        "echo s\necho \n",
        {"s": "text = s\nbuild a: say\n", "t": "build b: say\n"},
    ),
    expands(
        "two hundred nested includes",
        "include 0\n",
        "o: make",
        {**{str(i): f"include {i + 1}\n" for i in range(200)}, "200": "build o: make\n"},
    ),
]

PATHS = [
    *(
        expands(f"path {number}", f"build o: cat {written}\n", f"cat {meant} > o")
        for number, (written, meant) in enumerate(
            [
                ("./a", "a"),
                ("a//b/./c", "a/b/c"),
                ("a/b/../../c", "c"),
                ("a/../../b", "../b"),
                ("../../a/..", "../.."),
                ("a/..", "."),
                ("./", "."),
                ("a/", "a"),
                ("a/.", "a"),
                ("/", "/"),
                ("//a", "/a"),
                ("/a/../b", "/b"),
                ("/../a", "/../a"),
                (".a/..b/.../c..", ".a/..b/.../c.."),
                ("a\\b", "'a\\b'"),
                ("d/" * 300 + "../f", "d/" * 299 + "f"),
            ]
        )
    ),
    expands(
        "quoting of each character",
        "build o: cat " + " ".join(f"a{c}" for c in "!\"#%&'()*+,-.;<=>?@[\\]^_`{}~é") + "\n",
        "'a'\\'''",
    ),
    expands("quoting of escapes", "b = |\nbuild o$ p: cat a$$ a$: a$b\n", "'a$' 'a:' 'a|' > 'o p'"),
    expands(
        "in_newline",
        "rule r\n command = $in_newline\nbuild o: r a b$ c | d || e\n",
        "a\n'b c'\n<end",
    ),
    Scenario(
        "no quoting in file keys",
        "rule r\n command = echo $depfile $rspfile; cat $rspfile\n depfile = $out.d\n"
        " rspfile = $out.rsp\n rspfile_content = $out\nbuild a$ b: r\n",
        "ninja -j1 -d keeprsp",
        shows="wrote a b.rsp: \"'a b'\"",
    ),
    Scenario(
        "symlinks are not resolved",
        RULES + "build o: cat link/../i\n",
        "ln -s d/e link",
        BUILD,
        files={"i": "top", "d/i": "inner", "d/e/f": ""},
        shows="wrote o: 'top'",
    ),
]


def version(required, shows):
    manifest = f"ninja_required_version = {required}\n"
    return Scenario(f"requires {required}", manifest, shows=shows, upstream_only=True)


TOP_LEVEL = [
    *(version(text, "no work") for text in ["1", "1.0", "1.13", "1.13.2", "1.13.99", "1.5.git"]),
    *(version(text, "warning") for text in ["0.9", "nonsense", ""]),
    *(version(text, "incompatible") for text in ["1.99", "2.0"]),
    Scenario("builddir", RULES + "builddir = a/b\nbuild o: make\n", BUILD, BUILD, shows="a/b/.nin"),
    Scenario("builddir alone", "builddir = b\n", "ninja -n", BUILD, shows="wrote b/"),
    Scenario("builddir under a file", "builddir = f/b\n", files={"f": ""}, shows="exit 1"),
    Scenario(
        "builddir of a subninja",
        RULES + "subninja s\n",
        files={"s": "builddir = b\nbuild o: make\n"},
        shows="wrote .ninja_log",
    ),
    Scenario(
        "defaults add up",
        RULES + "build a: make\nbuild b: make\nbuild c: make\nx = c\ndefault $x\ndefault ./a a\n",
        shows="[2/2]",
    ),
    Scenario("default source", RULES + "build a: cat i\ndefault i\n", shows="missing"),
]


@each(VALUES + LAYOUT + SCOPES + PATHS + TOP_LEVEL)
def test_manifest(compare, scenario):
    compare(scenario)
