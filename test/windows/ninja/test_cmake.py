"""A real CMake for Windows configures for Ukemi, and a real Clang, the one in zig, compiles."""

import pytest
from harness.files import edit, write_all
from windows.harness.wine import Program, installed

FILES = {
    "CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.25)
project(sample C)
add_custom_command(OUTPUT made.h DEPENDS value.in VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${CMAKE_SOURCE_DIR}/value.in made.h)
add_library(objects OBJECT "sub dir/value.c" other.c made.h)
target_include_directories(objects PRIVATE ${CMAKE_BINARY_DIR})
""",
    "value.in": '#define VALUE "first"\n',
    "sub dir/é.h": '#define SUFFIX " value"\n',
    "sub dir/value.c": '#include "made.h"\n#include "é.h"\nconst char text[] = VALUE SUFFIX;\n',
    "other.c": "int other;\n",
}


@pytest.mark.parametrize(
    ("mode", "deps"),
    [
        ("--driver-mode=cl --target=x86_64-windows-msvc", "msvc"),
        pytest.param("--target=x86_64-windows-gnu", "gcc", marks=pytest.mark.exhaustive),
    ],
    ids=["clang-cl", "clang"],
)
def test_life_cycle(stock, ukemi, project, wine, tmp_path, mode, deps):
    cmake = Program(wine, installed("cmake/cmake/data/bin/cmake.exe"))
    zig = wine.path(installed("zig/ziglang/zig.exe"), "/")
    source = tmp_path / "my sources"
    write_all(source, FILES)
    write_all(project.folder, {"compiler.bat": f'@"{zig}" clang {mode} %*\r\n'})
    settings = {
        "C_COMPILER": wine.path(project / "compiler.bat", "/"),
        "C_COMPILER_FORCED": "ON",  # There is no SDK to link with.
        "RC_COMPILER": zig,
        "MAKE_PROGRAM": wine.path(ukemi.path, "/"),
    }
    options = [f"-DCMAKE_{name}={value}" for name, value in settings.items()]
    project.build(cmake, "-S", source, "-B", ".", "-G", "Ninja", *options)
    assert f"deps = {deps}" in (project / "CMakeFiles/rules.ninja").read_text()

    def change(name, old, new):
        edit(source, name, (source / name).read_text().replace(old, new))

    def build(text):
        output = project.build(cmake, "--build", ".")
        (made,) = project.folder.rglob("value.c.obj")
        assert text in made.read_bytes()
        project.assert_settled(ukemi, stock)
        return output

    build(b"first value")
    change("value.in", "first", "second")
    assert "other.c" not in build(b"second value")
    change("sub dir/é.h", "value", "text")
    assert "other.c" not in build(b"second text")
    change("CMakeLists.txt", "sample", "renamed")
    assert "Re-running CMake" in build(b"second text")
    project.build(cmake, "--build", ".", "--target", "clean")
    assert not list(project.folder.glob("CMakeFiles/objects.dir/**/*.obj"))
