"""`ukemi doctor` and `ukemi run`, with a real Python and nvcc, and a fake torch."""

import json

import pytest
from windows.mends.machine import NEW, OLD, FakeStudio, write

SHOW = "import json, os; print(json.dumps(dict(os.environ)))"


@pytest.fixture
def call(extension, ukemi_exe, python):
    write(extension.torch / "__init__.py")
    write(extension.torch / "utils/cpp_extension.py", "command = ['ninja', '-v']\n")

    def run(*words, loaded=None, **variables):
        studio = extension.studio
        env = {
            **studio.environment(loaded),
            "PYTHONPATH": extension.torch.parent,
            "CUDA_PATH": extension.cuda,
            "TORCH_CUDA_ARCH_LIST": "9.0",
            **variables,
        }
        path = [python.path.parent, *([studio.tools(loaded)] if loaded else [])]
        return ukemi_exe.run(extension.folder, *words, env=env, path=path)

    return run


@pytest.fixture
def doctor(call):
    def run(**settings):
        answer = json.loads(call("doctor", "--json", **settings).stdout)
        return {check["name"]: check for check in answer["checks"]}

    return run


@pytest.fixture
def repaired(call):
    """The command's variables, and what Ukemi has said."""

    def run(**settings):
        done = call("run", "python", "-c", SHOW, **settings)
        assert done.code == 0, done
        return json.loads(done.stdout), done.stderr

    return run


def ailing(checks):
    """There is no driver here."""
    return {name for name, check in checks.items() if check["status"] != "ok"} - {"driver"}


def test_doctor_passes_a_sound_prompt(doctor):
    checks = doctor(loaded=OLD, DISTUTILS_USE_SDK="1")
    assert ailing(checks) == set()
    assert checks["msvc-cuda"]["detail"] == "MSVC 14.39 goes with CUDA 13.0"


def test_doctor_names_each_fault_with_a_fix_for_cmd(doctor):
    checks = doctor(loaded=NEW, TEMP=r"C:\gone", TORCH_CUDA_ARCH_LIST="9,0")
    assert ailing(checks) == {"msvc-cuda", "distutils", "tmpdir", "gpus"}
    assert f"-vcvars_ver={OLD}" in checks["msvc-cuda"]["fix"]
    assert all(checks[name]["fix"].startswith('set "') for name in ("distutils", "tmpdir", "gpus"))


def test_doctor_tells_msvc_that_is_not_loaded_from_none(doctor, extension, stand_in):
    assert doctor()["compiler"]["status"] == "warning"
    extension.studio = FakeStudio(extension.wine, stand_in, extension.folder / "vs", [])
    checks = doctor(CUDA_PATH=r"C:\No Such")
    assert checks["compiler"]["detail"] == "no Visual Studio with C++ is installed"
    assert r"no nvcc at C:\No Such" in checks["toolkit"]["detail"]


@pytest.mark.parametrize("loaded", [None, NEW])
def test_run_loads_the_toolset_that_nvcc_accepts(repaired, loaded):
    variables, said = repaired(loaded=loaded)
    assert "loading MSVC 14.39" in said
    assert OLD in variables["PATH"] and NEW not in variables["PATH"] + variables["INCLUDE"]
    assert variables["DISTUTILS_USE_SDK"] == "1"


def test_run_loads_msvc_for_a_torch_without_cuda(repaired, extension):
    write(extension.torch / "version.py", "__version__ = '2.11.0+cpu'\ncuda = None\n")
    assert NEW in repaired()[0]["PATH"]


def test_run_leaves_a_sound_prompt_alone(repaired):
    assert repaired(loaded=OLD, DISTUTILS_USE_SDK="1")[1] == ""
    variables, said = repaired(loaded=OLD)
    assert variables["DISTUTILS_USE_SDK"] == "1" and len(said.splitlines()) == 1


def test_run_repairs_cuda_home_and_temp(repaired, extension):
    home = extension.wine.path(extension.cuda)
    variables, said = repaired(CUDA_PATH=rf'"{home}\bin";', TEMP=r"C:\gone", TMP=r"C:\gone")
    assert variables["CUDA_HOME"] == variables["CUDA_PATH"] == home
    assert variables["TEMP"] == variables["TMP"] != r"C:\gone"
    assert f'set "CUDA_HOME={home}"' in said and "export" not in said
