"""`deps = msvc` and `-t msvc`. tool.exe is a fake cl that prints what the test prepared."""

import pytest
from harness.files import edit
from harness.scenario import BUILD, EXPLAIN, Scenario, each
from windows.ninja.project import edge

NOTE = "Note: including file: "
FAKE_CL = "tool cat given write o"
# Puts the folder's name for @, with backslashes.
LOCATE = r"""sed -i "s#@#$(echo "Z:$PWD" | sed 's#/#\\\\#g')#" given"""


def includes(name, *lines, shows, keys=""):
    manifest = f"rule cl\n command = {FAKE_CL} $then\n deps = msvc\nbuild o: cl\n{keys}"
    files = {"a.h": "", "given": "".join(f"{line}\r\n" for line in lines)}
    steps = [f"{LOCATE}; {BUILD}", "ninja -t deps", f"touch a.h; {EXPLAIN}"]
    return Scenario(name, manifest, *steps, files=files, shows=shows)


def headers(name, *paths, shows):
    return includes(name, *(NOTE + path for path in paths), shows=shows)


INCLUDES = [
    headers("relative", ".\\a.h", "  d\\..\\a.h", "d\\é b.h", shows="    a.h\n    d/é b.h\n"),
    headers("absolute", "@\\a.h", "@/d\\B.h", "@\\..\\up.h", "@", shows="    ../up.h\n    a.h\n"),
    headers("same drive", "z:\\Usr\\z.h", "\\root.h", "Z:\\TMP\\t.h", "z:q.h", shows="../Usr/z.h"),
    headers("other drive", "C:\\x\\..\\Y\\c.h", "c:q.h", shows="    C:/Y/c.h\n    c:q.h"),
    headers("verbatim", "\\\\?\\C:\\l.h", shows="    //?/C:/l.h"),
    headers("case", "a.h", "A.h", "a.h  ", shows="#deps 2"),
    headers(
        "system",
        "C:\\Program Files (x86)\\Windows Kits\\s.h",
        "D:\\MICROSOFT VISUAL STUDIO\\v.h",
        "@\\a.h",
        shows="#deps 1",
    ),
    includes("other lines", "a.cpp", "warning", f"{NOTE}a.h", "", "b.c", shows="warning\n\nb.c\n"),
    includes("failure", f"{NOTE}a.h", "error C2", keys=" then = exit 2\n", shows="2\nerror C2\n"),
    includes(
        "own prefix",
        "注意: 包含文件:  @\\a.h",
        f"{NOTE}b.h",
        keys=" msvc_deps_prefix = 注意: 包含文件:\n",
        shows="#deps 1",
    ),
]


def helper(arguments, shows):
    files = {"given": f"a.c\r\n{NOTE}a.h\r\nlf\nlast", "block": "A=1\0B=é\0\0"}
    return Scenario(arguments, None, f"C=3 ninja -t msvc {arguments}", files=files, shows=shows)


HELPER = [
    helper("", 'expected command line to end with " -- command args"'),
    helper("tool say a", "expected command line"),
    helper("-h", "-e ENVFILE"),
    helper("-- tool say out complain err exit 3", "err\n<end of stderr>\nexit 3"),
    helper("-- tool cat given", f"{NOTE}a.h\nlf\nlast<end"),
    helper("-- tool line 'a b' -- é", '<tool line "a b" -- é>'),
    helper("-- tool stdin < given", "given\nexit 0"),
    helper("-- nonesuch", "fatal: CreateProcess"),
    helper("-e block -- tool env A env B env C", "1\né\nunset\n"),
    helper("-e gone -- tool", "couldn't open gone"),
    Scenario(
        "as GN calls it",
        'rule cl\n command = ninja -t msvc -e block -- tool  env A cat given line "a  b"\n'
        " deps = msvc\nbuild o: cl\n",
        BUILD,
        "ninja -t deps",
        files={"given": f"{NOTE}a.h\r\n", "block": "A=1\0\0"},
        shows="#deps 1",
    ),
]


@each(INCLUDES + HELPER)
def test_msvc(compare, scenario):
    compare(scenario)


def test_helper_writes_a_depfile(stock, ukemi, project):
    """Stock's `-o` hangs under Wine, so it only reads the result."""
    files = {"d/a b.h": "", "given": "a.c\r\nVu : d\\a b.h\r\nwarning\r\n"}
    line = f'ninja -t msvc -o o -p "Vu :" -- {FAKE_CL}'
    project.write(edge(line, keys=" depfile = o.d\n"), files=files)
    assert project.build(ukemi, "--quiet").splitlines() == ["warning"]
    project.assert_settled(ukemi, stock)
    edit(project.folder, "d/a b.h", "new")
    assert "recent input d/a b.h" in project.run(stock, "-n", "-d", "explain").stderr


def test_a_header_over_260_characters(ukemi, project):
    header = "/".join(["long name"] * 30)
    files = {header: "", "given": f"{NOTE}{header}\r\n"}
    project.write(edge(FAKE_CL, keys=" deps = msvc\n"), files=files)
    project.build(ukemi)
    assert f"    {header}\r\n" in project.build(ukemi, "-t", "deps")
    project.assert_settled(ukemi)


def test_an_error_that_ends_with_a_file_is_no_list_of_headers(ukemi, project):
    error = f"error: cannot read {project.tool.wine.path(project / 'given')}\r\n"
    project.write(edge("tool cat given exit 1", keys=" deps = msvc\n"), files={"given": error})
    assert error.rstrip() in project.run(ukemi).stdout


# The locale, the console's code page there, cl's prefix, and a header's name.
LANGUAGES = [
    ("fr_FR", "cp850", "Remarque\xa0: inclusion du fichier\xa0: ", "é.h"),
    ("de_DE", "cp850", "Hinweis: Einlesen der Datei: ", "ü.h"),
    ("zh_CN", "cp936", "注意: 包含文件: ", "头.h"),
    ("ja_JP", "cp932", "メモ: インクルード ファイル: ", "表.h"),
    ("ru_RU", "cp866", "Примечание: включение файла: ", "я.h"),
]
each_language = pytest.mark.parametrize("language", LANGUAGES, ids=lambda row: row[0])


def localised(project, language, named):
    """A compile in that language. `named` is the encoding in which the manifest has the prefix."""
    _, page, prefix, header = language
    path = project.tool.wine.path(project / header)
    printed = f"a.cpp\r\n{prefix}{path}\r\n{prefix} {path}\r\na.cpp(1): warning C4101\r\n"
    project.write(
        edge(FAKE_CL, keys=" deps = msvc\n"), files={header: "", "given": printed.encode(page)}
    )
    if named:
        with (project / "build.ninja").open("ab") as manifest:
            manifest.write(f" msvc_deps_prefix = {prefix}\n".encode(named))
    return header


@each_language
@pytest.mark.parametrize("named", [None, "utf-8", "console"])
def test_a_localised_prefix_gives_the_headers(ukemi, project, language, named):
    locale, page, *_ = language
    header = localised(project, language, page if named == "console" else named)
    output = project.build(ukemi, locale=locale)
    assert "warning C4101" in output and ".h" not in output
    assert "#deps 1, " in (deps := project.build(ukemi, "-t", "deps", locale=locale))
    assert f"    {header}\r\n" in deps
    assert "no work" in project.build(ukemi, locale=locale)
    edit(project.folder, header, "new")
    assert "[1/1]" in project.build(ukemi, locale=locale)
