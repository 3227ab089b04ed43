"""Mends of the real nvcc's calls, judged by the GPU code that it makes."""

from windows.mends.machine import KERNEL, gpu_code, write

GUARDED = """__global__ void twice(float* x) {
#if __CUDA_ARCH__ >= 1300
  *x *= 2;
#endif
}
"""
# As public reports on torch 2.9 quote it.
C2872 = "{}(1134): error C2872: 'std': ambiguous symbol\n"


def test_unknown_architecture_goes_and_the_gpu_keeps_code(extension, stock):
    extension.configure({"k.cu": KERNEL}, link=False, archs="70")
    mend = extension.mends(UKEMI_GPUS="8.6")["arch-unknown"]
    assert gpu_code(extension.build_folder / "k.o") == {"sm_86"}
    assert mend["fix"].startswith('set "TORCH_CUDA_ARCH_LIST=8.6"')
    assert "no work to do" in extension.build(program=stock).stdout


def test_architecture_in_a_variable_is_edited_without_a_shell(extension):
    extension.configure({"k.cu": KERNEL}, link=False)
    flags = r"-gencode=arch=compute_70,code=sm_70 -DWHERE=C:\a"
    assert "arch-unknown" in extension.mends(NVCC_APPEND_FLAGS=flags)
    assert gpu_code(extension.build_folder / "k.o") == {"sm_90"}
    assert extension.calls("cudafe1.cpp")[-1].environment["NVCC_APPEND_FLAGS"] == r"-DWHERE=C:\a"


def test_guarded_kernel_is_not_lowered(extension):
    extension.configure({"k.cu": GUARDED}, link=False, archs="130")
    failure = extension.failure(UKEMI_GPUS="13.0")
    assert failure["rule"] == "arch-unknown" and "k.cu:3" in failure["tried"][0]


def test_architecture_too_low_for_the_code(extension):
    code = "__global__ void sum(unsigned* x) { *x = __reduce_add_sync(~0u, *x); }\n"
    extension.configure({"k.cu": code}, link=False, archs="75 90")
    assert "sm_80" in extension.mends()["arch-too-low"]["problem"]
    assert gpu_code(extension.build_folder / "k.o") == {"sm_90"}


def test_wrong_cuda_home_temp_and_flags_together(extension):
    flags = "/O2 -fopenmp -Wno-unused"
    extension.configure({"k.cu": KERNEL}, nvcc=r"C:\No Such\v13.0\bin\nvcc", cuda_flags=flags)
    programs = extension.cuda.parents[2]  # Wine sets ProgramFiles from this variable.
    mends = extension.mends("k.o", ProgramW6432=programs, TEMP=r"C:\gone", TMP=r"C:\gone")
    assert set(mends) == {"tmpdir", "nvcc-missing", "flag-for-wrong-tool", "stray-argument"}
    assert mends["nvcc-missing"]["fix"] == f'set "CUDA_HOME={extension.wine.path(extension.cuda)}"'
    assert "/openmp" in extension.calls("cudafe1.cpp")[-1].arguments


def with_compiled_autograd(extension, sources):
    header = extension.torch / "include/torch/csrc/dynamo/compiled_autograd.h"
    write(header, "#ifndef USE_CUDA\n#endif\n")
    code = '#include <torch/csrc/dynamo/compiled_autograd.h>\n#include "own.h"\n' + KERNEL
    extension.configure({"k.cu": code, **sources}, link=False)
    message = C2872.format(extension.wine.path(header))
    extension.replay(message, when="cudafe1.cpp", once=1)


def test_use_cuda_is_defined_for_torchs_header(extension):
    with_compiled_autograd(extension, {"own.h": "// Knows of USE_CUDA_GRAPHS alone.\n"})
    assert extension.mends()["windows-ambiguous-std"]["change"] == "compiled with -DUSE_CUDA"
    assert "USE_CUDA" in extension.calls(" -E ")[-1].arguments


def test_use_cuda_is_left_to_a_project_that_tests_it(extension):
    with_compiled_autograd(extension, {"own.h": "#ifdef USE_CUDA\n#endif\n"})
    failure = extension.failure()
    assert failure["rule"] == "windows-ambiguous-std" and "own.h gives" in failure["cause"]
