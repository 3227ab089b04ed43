"""One build through torch's load(), checked on the GPU: load_once.py CHECK BUILD FLAGS SOURCE...

Prints the seconds spent in load().
"""

import runpy
import sys
import time
from pathlib import Path
from types import ModuleType

import torch
from torch.utils.cpp_extension import load

CHECKS = Path(__file__).resolve().parents[2] / "scripts/extensions/checks.py"


def example(module: ModuleType) -> tuple[torch.Tensor, torch.Tensor]:
    a, b, weights = torch.rand(70, 70), torch.rand(70, 70), torch.rand(70)
    normed = a * (a.square().mean(-1, keepdim=True) + 1e-6).rsqrt() * weights
    results = [module.axpy(a, b, 2.0), module.rmsnorm(a, weights, 1e-6), module.matmul(a, b)]
    return torch.stack(results), torch.stack([2 * a + b, normed, a @ b])


def main(check: str, build: str, flags: str, *sources: str) -> None:
    started = time.monotonic()
    module = load("subject", list(sources), build_directory=build, extra_cuda_cflags=flags.split())
    seconds = time.monotonic() - started
    if torch.cuda.is_available():
        torch.manual_seed(0)
        torch.set_default_device("cuda")
        compare = {"example": example, **runpy.run_path(str(CHECKS))}[check]
        torch.testing.assert_close(*compare(module), rtol=1e-4, atol=1e-4)
    print(seconds, "checked" if torch.cuda.is_available() else "unchecked")


if __name__ == "__main__":
    main(*sys.argv[1:])
