"""Mends of cl's and link's calls. MSVC's messages are replayed, in the words of Microsoft's
reference for each code and of public bug reports; the other errors are clang-cl's and lld-link's.
"""

import pytest
from windows.mends.machine import PLAIN, write

PYTHON = "windows-python-library"
LONG_PATH = "windows-long-path"


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ("a.cpp(9): fatal error C1060: compiler is out of heap space\n", 2),
        ("a.cpp(9): error C3859: 未能创建 PCH 的虚拟内存\n", 2),
        ("", 0xC0000017),
    ],
)
def test_lack_of_memory_is_tried_again_with_more_room(extension, message, code):
    extension.configure({"a.cpp": PLAIN, "b.cpp": "int b;"})
    extension.replay(message, when="/Foa.o", once=1, code=code)
    assert "paging file" in extension.mends("-j2")["out-of-memory"]["fix"]


def test_crash_gets_one_more_try(extension):
    extension.configure({"a.cpp": PLAIN})
    extension.replay("", when="/Foa.o", code=0xC0000005)
    failure = extension.failure()
    assert failure["rule"] == "compiler-crash" and "ulimit" not in failure["fix"]
    assert len(extension.calls("/Foa.o")) == 2


def test_missing_temp_folder(extension):
    extension.configure({"a.cpp": PLAIN})
    mend = extension.mends(TEMP=r"C:\gone", TMP=r"C:\gone")["tmpdir"]
    assert mend["problem"] == r'TEMP ("C:\gone") does not exist'
    assert mend["fix"].startswith('set "TEMP=') and '&& set "TMP=' in mend["fix"]


def test_standard_is_raised_in_cls_own_spelling(extension):
    code = "#if _MSVC_LANG < 202002L\n#error You need C++20 to compile PyTorch\n#endif\n"
    extension.configure({"a.cpp": code + PLAIN})
    assert extension.mends()["standard-too-low"]["change"] == "compiled with /std:c++20"
    assert "c++17" not in extension.calls("/Foa.o")[-1].arguments


def test_missing_include_is_forced_whatever_the_language(extension):
    extension.configure({"a.cpp": PLAIN})
    message = 'a.cpp(1): error C2065: "uint32_t": nichtdeklarierter Bezeichner\n'
    extension.replay(message, when="/Foa.o", unless="/FIcstdint")
    assert "missing-include" in extension.mends()


def test_renamed_macro_comes_through_a_forced_header(extension):
    code = "#define TORCH_CHECK(x)\nvoid check() { AT_CHECK(1); }\n"
    extension.configure({"a.cpp": PLAIN + code})
    assert "torch-api-renamed" in extension.mends()


def test_gccs_warning_flags_are_left_out_and_cls_stay(extension):
    extension.configure({"a.cpp": PLAIN}, cflags="-Wall -Wno-sign-compare -Wextra -W3")
    message = "cl : Command line error D8021 : invalid numeric argument '/Wno-sign-compare'\n"
    extension.replay(message, when="-Wno-sign-compare")
    mend = extension.mends()["flag-for-wrong-tool"]
    assert mend["change"] == "left out -Wno-sign-compare, left out -Wextra"


def test_constants_of_cmath_are_asked_for(extension):
    code = "#ifdef _USE_MATH_DEFINES\n#define M_PI 3\n#endif\nint pi = M_PI;\n"
    extension.configure({"a.cpp": PLAIN + code})
    assert "-D_USE_MATH_DEFINES" in extension.mends()["windows-not-portable"]["change"]


@pytest.mark.parametrize(
    ("error", "option"),
    [
        ("C2589: '(': illegal token on right side of '::'", "-DNOMINMAX"),
        ("C2065: 'not': undeclared identifier", "/FIiso646.h"),
    ],
)
def test_what_gcc_gives_unasked_is_asked_for(extension, error, option):
    write(extension.torch / "include/iso646.h")
    extension.configure({"a.cpp": PLAIN})
    extension.replay(f"a.cpp(1): error {error}\n", when="/Foa.o", unless=option)
    assert option in extension.mends()["windows-not-portable"]["change"]


def test_first_error_has_its_place_among_shown_includes(extension):
    extension.configure({"a.cpp": '#include "error.h"\n' + PLAIN + "int x = ;\n", "error.h": ""})
    failure = extension.failure()
    assert failure["rule"] == "unknown" and r"my sources\a.cpp:4" in failure["fix"]


def install_python(extension, name, library):
    """Any import library will do for the linker, so it is CUDA's."""
    path = write(extension.folder / "pythons" / name / "libs" / library)
    path.write_bytes((extension.cuda / "lib/x64/cuda.lib").read_bytes())
    return path.parent.parent


def test_library_of_the_python_behind_the_virtual_one(extension):
    base = install_python(extension, "Python 312", "python312.lib")
    write(extension.python / "pyvenv.cfg", f"home = {extension.wine.path(base)}\r\n")
    extension.configure({"a.cpp": PLAIN}, ldflags="python312.lib")
    fix = extension.mends()[PYTHON]["fix"]
    assert fix == f'set "LIB={extension.wine.path(base / "libs")};%LIB%"'


@pytest.mark.parametrize("wanted", ["python312.lib", "python311.lib"])
def test_library_of_another_python_is_never_taken(extension, wanted):
    other = install_python(extension, "Python311", "python311.lib")
    extension.configure({"a.cpp": PLAIN}, ldflags=wanted)
    assert extension.failure(UKEMI_SEARCH_PATH=other)["rule"] == PYTHON
    assert len(extension.calls("/out:")) == 1


def test_cuda_library_in_another_folder(extension):
    extension.configure({"a.cpp": PLAIN}, ldflags=r"/LIBPATH:C:\conda\lib\x64 cudart.lib")
    assert "windows-library-missing" in extension.mends(CUDA_PATH_V13_0=extension.cuda)


def test_damaged_object_is_rebuilt(extension):
    extension.configure({"a.cpp": PLAIN})
    message = "a.o : fatal error LNK1136: invalid or corrupt file\n"
    extension.replay(message, when="/out:", once=1, code=1136)
    assert extension.mends()["damaged-object"]["change"] == "rebuilt a.o"


DEEP = "/".join(["d" * 60] * 4) + "/"


def test_object_reaches_a_path_that_cl_cannot_open(extension):
    extension.configure({"a.cpp": PLAIN}, objects=DEEP)
    assert len(extension.mends()[LONG_PATH]["outputs"]) == 2
    assert (extension.build_folder / DEEP / "a.o").read_bytes().startswith(b"\x64\x86")
    assert b"answer" in (extension.build_folder / "ext.pyd").read_bytes()
    assert (extension.build_folder / "ext.lib").exists()
    assert list((extension.folder / "temp").iterdir()) == []
    assert "no work to do" in extension.build().stdout


def test_long_path_is_only_explained_where_setuptools_links(extension):
    extension.configure({"a.cpp": PLAIN}, link=False, objects=DEEP)
    failure = extension.failure()
    assert failure["rule"] == LONG_PATH and "setuptools" in failure["cause"]


def test_library_that_could_not_be_loaded_is_not_made(extension):
    extension.configure({"a.cpp": PLAIN})
    manifest = extension.build_folder / "build.ninja"
    manifest.write_text(manifest.read_text().replace("build ext.pyd", f"build {DEEP}ext.pyd"))
    failure = extension.failure()
    assert failure["rule"] == LONG_PATH and "could not load" in failure["cause"]


def test_short_path_that_cannot_be_written_is_no_long_one(extension):
    extension.configure({"a.cpp": PLAIN})
    extension.replay("LINK : fatal error LNK1104: cannot open file 'ext.pyd'\n", when="/out:")
    assert extension.failure()["rule"] == "unknown"
