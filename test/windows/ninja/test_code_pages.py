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


def test_one_stray_byte_does_not_spoil_a_manifest_in_utf8(any_ninja, project):
    text = manifest("José").encode() + b"  description = \xa9 Acme\n"
    write_all(project.folder, {"José/i": "text", "build.ninja": text})
    assert "code page" not in project.run(any_ninja).stderr
    assert (project / "José/o").exists()


def test_a_response_file_keeps_the_manifests_code_page(any_ninja, project):
    rule = (
        b"rule r\n command = tool copy f o\n rspfile = f\n rspfile_content = Jos\xe9\nbuild o: r\n"
    )
    write_all(project.folder, {"build.ninja": rule})
    project.build(any_ninja)
    assert (project / "o").read_bytes() == b"Jos\xe9"


@pytest.mark.parametrize("deps", ["", " deps = gcc\n"], ids=["depfile", "deps"])
def test_a_depfile_may_be_in_the_code_page(ukemi, project, deps):
    files = {"café.h": "", "given": b"o: caf\xe9.h\r\n"}
    project.write(edge("tool copy given o.d write o", keys=" depfile = o.d\n" + deps), files=files)
    project.build(ukemi)
    project.assert_settled(ukemi)


def test_without_mends_it_fails_as_ninja_does(compare):
    text = manifest("José").encode("cp1252")
    compare(Scenario("local", text, files={"José/i": ""}, shows="missing and no known rule"))
