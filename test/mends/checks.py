"""The promises that hold for every mend and every failure, whatever the rule."""

import re

from mends import fatbin, machine

LOAD = "import ctypes, os, sys; ctypes.CDLL(sys.argv[1], os.RTLD_NOW)"


def announced_once(project, result, rules):
    """Each rule that mended is in the journal and in the output once, with its lasting fix."""
    assert len(result.announcements) == len(rules), result.output
    for announcement in result.announcements:
        following = result.notes[result.notes.index(announcement) + 1]
        assert re.fullmatch(r"ukemi:   .+\. To fix it for good: .+", following)
    if rules:
        assert sorted(mend["rule"] for mend in project.why()["mends"]) == sorted(rules)


def diagnosed(project, result, rule):
    """The output ends with a short, valid diagnosis, and the journal names the rule."""
    assert 1 <= len(result.diagnosis) <= 10, result.output
    for line in result.diagnosis:
        assert line.decode(errors="ignore").encode() == line, "not valid UTF-8"
    journal = project.why()
    assert journal["exit_code"] == result.status
    assert {failure["rule"] for failure in journal["failures"]} == {rule}


def warned(project, result, rules):
    """Each warning is in the journal, and in the output with its fix."""
    assert sorted(warning["rule"] for warning in project.why()["warnings"]) == sorted(rules)
    shown = re.findall(r"^ukemi: warning: .+\nukemi:   To fix it: .", result.output, re.MULTILINE)
    assert len(shown) == len(rules), result.output


def settled(project):
    """Neither program has work to do, also after torch has written the manifest again."""
    for _ in range(2):
        for program in (project.ukemi, project.stock):
            result = program()
            assert result.did_nothing, result.output
        project.write_manifest()


def right_device_code(project, outcome):
    """Every object holds what the case expects, and something for each target GPU."""
    named = {"none": [], "driver": [machine.first_gpu()]}
    gpus = named.get(project.setup.gpus, project.setup.gpus.split(";"))
    objects = project.device_code()
    assert objects or not (outcome.fatbin or outcome.holds or outcome.covers or gpus)
    for name, held in objects.items():
        assert not outcome.fatbin or held == set(outcome.fatbin), name
        assert held >= set(outcome.holds), name
        assert held.isdisjoint(outcome.lacks), name
        for gpu in gpus + outcome.covers:
            assert fatbin.covers(held, gpu), f"{name} holds {held}: nothing for {gpu}"


def one_toolkit(project, release):
    """All device code is from that toolkit, and the library loads with its runtime alone."""
    toolkit = machine.toolkit(release)
    library = project.library(toolkit)
    contents = library.read_bytes()
    stamps = set(re.findall(rb"built by nvcc ([\d.]+)", contents))
    assert stamps == ({release.encode()} if project.device_code() else set())
    assert set(re.findall(rb"libcudart\.so\.(\d+)", contents)) <= {release.split(".")[0].encode()}
    loaded = project.python(toolkit, "-c", LOAD, library)
    assert loaded.status == 0, loaded.output


def right_answer(project, release):
    """Runs the kernel on the GPU, against the fixture's reference."""
    toolkit = machine.toolkit(release)
    result = project.python(toolkit, project.src / "reference.py", project.library(toolkit))
    assert result.status == 0, result.output
