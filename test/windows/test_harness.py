"""What the tests take for granted about the way they start programs."""

import pytest


def test_exit_code_keeps_its_32_bits(python, tmp_path):
    code = "import ctypes; ctypes.windll.kernel32.ExitProcess(0xC0000005)"
    assert python.run(tmp_path, "-c", code).code == 0xC0000005


def test_variables_are_set_and_removed(wine, tmp_path):
    outcome = wine.run(tmp_path, "cmd /c set", env={"TEMP": tmp_path, "TMP": ""})
    lines = outcome.stdout.splitlines()
    assert f"TEMP={wine.path(tmp_path)}" in lines
    assert not [line for line in lines if line.startswith(("TMP=", "CUDA_HOME="))]


@pytest.mark.parametrize("locale, pages", [("en_US", "1252 437"), ("ja_JP", "932 932")])
def test_locale_sets_the_code_pages(python, tmp_path, locale, pages):
    folder = tmp_path / "données 日本"
    folder.mkdir()
    code = "import ctypes, os; k = ctypes.windll.kernel32; print(k.GetACP(), k.GetOEMCP())"
    outcome = python.run(folder, "-Xutf8", "-c", f"{code}; print(os.getcwd())", locale=locale)
    assert outcome.stdout.splitlines() == [pages, python.wine.path(folder)], outcome.stderr
