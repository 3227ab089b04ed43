"""A manifest that Python wrote in the machine's code page, as torch's is."""

import pytest
from harness.files import write_all
from harness.scenario import Scenario
from windows.ninja.project import RUN, edge

# The second byte of 表 is a backslash, and that of ポ a `|`.
NAMES = [("fr_FR", "cp1252", "José"), ("zh_CN", "cp936", "张三"), ("ja_JP", "cp932", "表ポ")]


def manifest(name):
    return RUN + edge(f"tool copy {name}\\i {name}\\o", f"{name}\\o: run {name}\\i")


@pytest.mark.parametrize(("locale", "page", "name"), NAMES, ids=[row[0] for row in NAMES])
@pytest.mark.parametrize("in_utf8", [False, True], ids=["local", "utf-8"])
def test_either_encoding_builds(ukemi, project, locale, page, name, in_utf8):
    text = manifest(name).replace("\n", "\r\n").encode("utf-8" if in_utf8 else page)
    write_all(project.folder, {f"{name}/i": "text", "build.ninja": text})
    outcome = project.run(ukemi, locale=locale)
    said = outcome.stdout + outcome.stderr
    assert outcome.code == 0, said
    assert (project / name / "o").read_text() == "text"
    assert said.count(f"code page {page[2:]}") == (not in_utf8)
    assert (project / "build.ninja").read_bytes() == text
    assert "no work" in project.build(ukemi, locale=locale)


def test_without_mends_it_fails_as_ninja_does(compare):
    text = manifest("José").encode("cp1252")
    compare(Scenario("local", text, files={"José/i": ""}, shows="missing and no known rule"))
