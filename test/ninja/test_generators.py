"""CMake, Meson and GN drive Ukemi, with its default settings, as they drive ninja."""

import json

import pytest
from harness.generated import C_SOURCES, GeneratedProject, find_nvcc, require

CMAKE = "cmake_minimum_required(VERSION 3.20)\n"
CMAKE_BUILD = ["cmake", "--build", "out"]
CMAKE_CYCLE = {
    "build": CMAKE_BUILD,
    "clean": [*CMAKE_BUILD, "--target", "clean"],
    "regenerated": "CMakeLists.txt",
}
CMAKE_C = f"""{CMAKE}
project(tiny C)
add_library(other STATIC other.c)
add_executable(app main.c)
target_link_libraries(app other)
"""


@pytest.fixture
def create(tmp_path, ukemi, stock):
    return lambda files: GeneratedProject(tmp_path, files, ukemi, stock)


def configure(project, *options, generator="Ninja"):
    """CMake would prefer a `ninja-build` anywhere on PATH, so the program is named."""
    program = f"-DCMAKE_MAKE_PROGRAM={project.ukemi.path}"
    return project.call("cmake", "-S", ".", "-B", "out", "-G", generator, program, *options)


def test_cmake(create):
    require("cmake", "cc")
    project = create({**C_SOURCES, "CMakeLists.txt": CMAKE_C})
    configure(project, "-DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON")
    project.live(program="app", edited="value.h", **CMAKE_CYCLE)
    assert "other: phony" in project.call(*CMAKE_BUILD, "--target", "help")


def test_cmake_multi_config(create):
    require("cmake", "cc")
    project = create({**C_SOURCES, "CMakeLists.txt": CMAKE_C})
    configure(project, generator="Ninja Multi-Config")
    project.live(program="Debug/app", edited="value.h", **CMAKE_CYCLE)
    project.call(*CMAKE_BUILD, "--config", "Release")
    assert project.call(project.out / "Release/renamed") == "2\n"
    project.assert_no_work()


def test_cmake_notices_a_new_file_in_a_glob(create):
    require("cmake")
    lists = f"""{CMAKE}
project(tiny NONE)
file(GLOB notes CONFIGURE_DEPENDS *.note)
add_custom_target(join ALL COMMAND cat /dev/null ${{notes}} > joined)
"""
    project = create({"CMakeLists.txt": lists, "a.note": "a"})
    configure(project)
    project.call(*CMAKE_BUILD)
    (project.source / "b.note").write_text("b")
    project.call(*CMAKE_BUILD)
    assert (project.out / "joined").read_text() == "ab"


def probe_results(project):
    lines = (project.out / "CMakeCache.txt").read_text().splitlines()
    pairs = (line.split(":INTERNAL=") for line in lines if line.startswith("PROBE_"))
    return {name: value in ("1", "TRUE") for name, value in pairs}


@pytest.mark.parametrize("mend", ["auto", "all"])
def test_cmake_probes_that_should_fail_still_fail(create, monkeypatch, mend):
    """Each failing probe has a fault that Ukemi would mend in an extension."""
    require("cmake", "c++")
    monkeypatch.setenv("UKEMI_MEND", mend)
    lists = f"""{CMAKE}
project(tiny CXX)
include(CheckSourceCompiles)
check_source_compiles(CXX "int main() {{}}" PROBE_SOUND)
check_source_compiles(CXX "int main() {{ return uint32_t(); }}" PROBE_UNDECLARED)
set(CMAKE_REQUIRED_FLAGS -std=c++11)
check_source_compiles(CXX "#include <optional>\\nstd::optional<int> o; int main() {{}}" PROBE_STD)
try_compile(PROBE_PROJECT ${{CMAKE_BINARY_DIR}}/tried ${{CMAKE_SOURCE_DIR}}/tried tried)
"""
    tried = {
        "tried/CMakeLists.txt": f"{CMAKE}\nproject(tried CXX)\nadd_library(tried a.cpp)\n",
        "tried/a.cpp": "uint32_t value;\n",
    }
    project = create({"CMakeLists.txt": lists} | tried)
    configure(project)
    expected = {"PROBE_SOUND": True, "PROBE_UNDECLARED": False, "PROBE_STD": False}
    assert probe_results(project) == expected | {"PROBE_PROJECT": False}


@pytest.mark.slow
def test_cmake_cuda(create, monkeypatch):
    """The failing probe names an architecture that Ukemi would drop from a real build."""
    require("cmake")
    monkeypatch.setenv("UKEMI_GPUS", "8.0")
    lists = f"""{CMAKE}
project(tiny CUDA)
try_compile(PROBE_KNOWN ${{CMAKE_BINARY_DIR}} ${{CMAKE_SOURCE_DIR}}/probe.cu)
try_compile(PROBE_UNKNOWN ${{CMAKE_BINARY_DIR}} ${{CMAKE_SOURCE_DIR}}/probe.cu
  COMPILE_DEFINITIONS -gencode=arch=compute_20,code=sm_20)
add_executable(app main.cu)
"""
    kernel = "__global__ void fill(int* out) { *out = VALUE; }\n"
    main = 'int main() { printf("%d\\n", VALUE); }\n'
    files = {
        "CMakeLists.txt": lists,
        "probe.cu": "int main() {}\n",
        "value.h": C_SOURCES["value.h"],
        "main.cu": f'#include <cstdio>\n#include "value.h"\n{kernel}{main}',
    }
    compiler = f"-DCMAKE_CUDA_COMPILER={find_nvcc()}"
    project = create(files)
    configure(project, compiler, "-DCMAKE_CUDA_ARCHITECTURES=80")
    assert probe_results(project) == {"PROBE_KNOWN": True, "PROBE_UNKNOWN": False}
    project.live(program="app", edited="value.h", **CMAKE_CYCLE)


def test_cmake_fortran_modules(create):
    """The sources are listed users first, so only dyndep can find the order."""
    require("cmake", "gfortran")
    files = {
        "CMakeLists.txt": f"{CMAKE}project(tiny Fortran)\n"
        "add_executable(app main.f90 middle.f90 base.f90)\n",
        "main.f90": "program main\nuse middle\nprint '(i0)', passed\nend program\n",
        "middle.f90": "module middle\nuse base\ninteger, parameter :: passed = given\nend module\n",
        "base.f90": "module base\ninteger, parameter :: given = 1\nend module\n",
    }
    project = create(files)
    configure(project)
    project.live(program="app", edited="base.f90", **CMAKE_CYCLE)


def test_meson(create, monkeypatch, ukemi):
    require("meson", "cc")
    monkeypatch.setenv("NINJA", str(ukemi.path))
    definition = """\
project('tiny', 'c')
executable('app', 'main.c', link_with: static_library('lib', 'other.c'))
"""
    project = create({**C_SOURCES, "meson.build": definition})
    project.call("meson", "setup", "out")
    database = json.loads((project.out / "compile_commands.json").read_text())
    assert sorted(entry["file"] for entry in database) == ["../main.c", "../other.c"]
    project.live(
        build=["meson", "compile", "-C", "out"],
        clean=["meson", "compile", "-C", "out", "--clean"],
        program="app",
        edited="value.h",
        regenerated="meson.build",
    )
    assert not (project.out / "app").exists(), "Meson's call of -t cleandead removes it"


GN_FILES = {
    ".gn": 'buildconfig = "//config.gn"\nninja_required_version = "1.10.0"\n',
    "config.gn": 'set_default_toolchain("//:tools")\n',
    "BUILD.gn": """\
toolchain("tools") {
  tool("cc") {
    depfile = "{{output}}.d"
    depsformat = "gcc"
    command = "cc -MMD -MF $depfile -c {{source}} -o {{output}}"
    outputs = [ "{{source_out_dir}}/{{source_name_part}}.o" ]
  }
  tool("link") {
    rspfile = "{{output}}.rsp"
    rspfile_content = "{{inputs}}"
    command = "cc @$rspfile -o {{output}}"
    outputs = [ "{{root_out_dir}}/{{target_output_name}}" ]
  }
  tool("stamp") {
    command = "touch {{output}}"
  }
}
executable("app") {
  sources = [ "main.c", "other.c" ]
}
""",
}


def test_gn(create, ukemi):
    require("gn", "cc")
    project = create({**C_SOURCES, **GN_FILES})
    generate = ["gn", "gen", "out", f"--ninja-executable={ukemi.path}"]
    project.call(*generate)
    project.live(
        build=["ninja", "-C", "out"],
        clean=["ninja", "-C", "out", "-t", "clean"],
        program="app",
        edited="value.h",
        regenerated="BUILD.gn",
    )
    project.call(*generate, "--clean-stale")
    assert not (project.out / "app").exists(), "GN's call of -t cleandead removes it"
    project.assert_no_work()
