"""The pinned source distributions, and how each one is built and checked."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    sha256: str
    #: The CUDA module that the build must leave, without its package.
    module: str
    #: The function in `checks` that tries one of that module's kernels.
    check: str
    #: Python code that starts the package's JIT build; without it, setup.py builds.
    jit: str = ""
    environment: dict[str, str] = field(default_factory=dict)

    @property
    def pin(self) -> str:
        return f"{self.name}=={self.version}"

    def archive_in(self, folder: Path) -> Path | None:
        """Finds the distribution by its hash: file names spell a project in several ways."""
        for path in folder.glob(f"*-{self.version}.tar.gz"):
            if hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256:
                return path
        return None


#: Longest build first, so that builds side by side end at about the same time.
PACKAGES = [
    Package(
        "pytorch-fast-transformers",
        "0.4.0",
        sha256="d1826bc31b9dfbcd018998b897667e89fc6566bd3f8c424cda9f0943544f7e90",
        module="causal_product_cuda",
        check="causal_product",
    ),
    Package(
        "torch-encoding",
        "1.2.1",
        sha256="8c87eafcf695a8bccced32059170ee880ec344591e7eab403482b4e190a36ca7",
        module="enclib_gpu",
        check="aggregate",
        # The rest of the package needs torchvision and more, so only its loader is run.
        jit="import runpy; runpy.run_path('encoding/lib/__init__.py')",
        # Otherwise setup.py adds today's date to the version, and pip refuses the download.
        environment={"RELEASE": "1"},
    ),
    Package(
        "causal-conv1d",
        "1.5.2",
        sha256="9b7d8ec8d07e3590a1dfa010e4e87d1442635c3f96d665a3c1ce3025d8cc4b84",
        module="causal_conv1d_cuda",
        check="causal_convolution",
        environment={"CAUSAL_CONV1D_FORCE_BUILD": "TRUE"},
    ),
    Package(
        "torch-points-kernels",
        "0.5.2",
        sha256="c629adc36fc143d5d4e0e7a5eb734e282fdc59be73edebd433d2418061023bcd",
        module="points_cuda",
        check="three_nearest",
    ),
    Package(
        "nerfacc",
        "0.5.3",
        sha256="01850cbbd71b6aeab059cbfb695755f8b6604f3fdfe48c44925b4b97c0c324db",
        module="nerfacc_cuda",
        check="inclusive_sum",
        # Its setup.py turns ninja off.
        jit="import nerfacc.cuda._backend",
    ),
    Package(
        "neural-renderer-pytorch",
        "1.1.3",
        sha256="d0d86b003c2cc1a4d8a909862fb52ff153641636471097651239764a428c9137",
        module="load_textures",
        check="texture_sampling",
    ),
    Package(
        "chamferdist",
        "1.0.0",
        sha256="b1805de708b0461fb307ca7c6a0e79f2570b7bd49141d66dc8f50f9234992033",
        module="_C",
        check="nearest_neighbour",
        environment={"FORCE_CUDA": "1"},
    ),
    Package(
        "qtorch",
        "0.2.0",
        sha256="bfe4f75bd2c816f3bc3678826805bb0cad770766fac88649ba471ad994bd5622",
        module="quant_cuda",
        check="fixed_point",
        jit="import qtorch.quant",
    ),
    Package(
        "gsplat",
        "0.1.11",
        sha256="93904012e458987a16ab34014ad5653274fe2c903dd958bcd95fc637ec9513f8",
        module="gsplat_cuda",
        check="spherical_harmonics",
        # Its setup.py turns ninja off.
        jit="import gsplat.cuda._backend",
    ),
    Package(
        "torch-discounted-cumsum",
        "1.1.0",
        sha256="34e6a7e10f416a7aa84e5fb4e00d6a84a0cfbb0a68bcf22a3434488360f0ea37",
        module="torch_discounted_cumsum_cuda",
        check="discounted_sum",
    ),
    Package(
        "spatial-correlation-sampler",
        "0.0.8",
        sha256="c4f1b72cb47c6160d24971ffcb69a8649c7af0b341b3069455924d3364abc5e2",
        module="spatial_correlation_sampler_backend",
        check="correlation",
    ),
    Package(
        "spatial-correlation-sampler",
        "0.5.0",
        sha256="872d720d3740f3caf0d15620af5180af8a1971568f9c7cda3664757262688d11",
        module="spatial_correlation_sampler_backend",
        check="dilated_correlation",
    ),
    Package(
        "torchsort",
        "0.1.10",
        sha256="416a7dd2ab88332b27e98318d7fb2e0243b9fb6f1fffcf77760d63103d70dd04",
        module="isotonic_cuda",
        check="isotonic_regression",
    ),
]
