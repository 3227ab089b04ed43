"""One kernel of each package beside plain torch.

Each function takes the compiled module, and returns what the kernel gave and what it should have
given. The caller makes the GPU the default device.
"""

from types import ModuleType

import torch
from torch.nn import functional

Pair = tuple[torch.Tensor, torch.Tensor]


def _squared_distances(points: torch.Tensor, others: torch.Tensor) -> torch.Tensor:
    return (points[:, :, None] - others[:, None]).square().sum(-1)


def causal_product(module: ModuleType) -> Pair:
    queries, keys, values = (torch.rand(2, 4, 48, 32) for _ in range(3))
    product = torch.zeros_like(values)
    module.causal_dot_product(queries, keys, values, product)
    return product, (queries @ keys.mT).tril() @ values


def aggregate(module: ModuleType) -> Pair:
    weights, features, codewords = torch.rand(2, 50, 4), torch.rand(2, 50, 8), torch.rand(4, 8)
    expected = (weights[..., None] * (features[:, :, None] - codewords)).sum(1)
    return module.aggregate_forward(weights, features, codewords), expected


def causal_convolution(module: ModuleType) -> Pair:
    signal, weights = torch.randn(2, 8, 64), torch.randn(8, 4)
    output = torch.zeros_like(signal)
    module.causal_conv1d_fwd(signal, weights, None, None, None, output, None, False)
    return output, functional.conv1d(functional.pad(signal, (3, 0)), weights[:, None], groups=8)


def three_nearest(module: ModuleType) -> Pair:
    points, others = torch.rand(2, 50, 3), torch.rand(2, 70, 3)
    distances, _ = module.three_nn(points, others)
    return distances, _squared_distances(points, others).topk(3, largest=False).values


def inclusive_sum(module: ModuleType) -> Pair:
    rays = torch.rand(5, 40)
    starts, counts = torch.arange(5) * 40, torch.full((5,), 40)
    sums = module.inclusive_sum(starts, counts, rays.flatten(), False, False)
    return sums, rays.cumsum(1).flatten()


def texture_sampling(module: ModuleType) -> Pair:
    image, faces, textures = torch.rand(16, 16, 3), torch.rand(5, 3, 2), torch.zeros(5, 4, 4, 4, 3)
    update, clamp_to_edge, bilinear = torch.ones(5, dtype=torch.int32), 2, 1
    module.load_textures(image, faces, textures, update, clamp_to_edge, bilinear)
    texels = torch.cartesian_prod(*[torch.arange(4.0)] * 3)
    grid = functional.normalize(texels, p=1) @ faces * 2 - 1
    expected = functional.grid_sample(image.permute(2, 0, 1)[None], grid[None], align_corners=True)
    return textures.flatten(1, 3), expected[0].permute(1, 2, 0)


def nearest_neighbour(module: ModuleType) -> Pair:
    points, others, lengths = torch.rand(2, 50, 3), torch.rand(2, 50, 3), torch.full((2,), 50)
    neighbours, any_kernel = 1, -1
    _, distances = module.knn_points_idx(points, others, lengths, lengths, neighbours, any_kernel)
    return distances, _squared_distances(points, others).amin(-1, keepdim=True)


def fixed_point(module: ModuleType) -> Pair:
    values = torch.randn(1000) * 4
    rounded = module.fixed_point_quantize_nearest(values, 8, 4, True, False)
    return rounded, (values * 16).round().clamp(-128, 127) / 16


def spherical_harmonics(module: ModuleType) -> Pair:
    directions, coefficients = functional.normalize(torch.randn(100, 3)), torch.randn(100, 4, 3)
    x, y, z = directions.T * 3**0.5
    basis = torch.stack([torch.ones_like(x), -y, z, -x], 1) / (4 * torch.pi) ** 0.5
    colours = module.compute_sh_forward("poly", 100, 1, 1, directions, coefficients)
    return colours, (basis[..., None] * coefficients).sum(1)


def discounted_sum(module: ModuleType) -> Pair:
    rewards, steps = torch.rand(3, 50), torch.arange(50)
    discounts = (0.9 ** (steps[:, None] - steps)).tril()
    return module.discounted_cumsum_right_cuda(rewards, torch.tensor([0.9])), rewards @ discounts


def _pointwise_correlation(module: ModuleType, dilation: tuple[int, ...]) -> Pair:
    first, second = torch.randn(2, 8, 6, 6), torch.randn(2, 8, 6, 6)
    kernel = patch = patch_dilation = stride = (1, 1)
    padding = (0, 0)
    shape = (*kernel, *patch, *padding, *dilation, *patch_dilation, *stride)
    return module.forward(first, second, *shape)[:, 0, 0], (first * second).sum(1)


def correlation(module: ModuleType) -> Pair:
    return _pointwise_correlation(module, dilation=())


def dilated_correlation(module: ModuleType) -> Pair:
    return _pointwise_correlation(module, dilation=(2, 2))


def isotonic_regression(module: ModuleType) -> Pair:
    values = torch.randn(12) - torch.arange(12) / 2
    # The best non-increasing fit, by the min-max formula over the means of all runs.
    expected = [
        min(max(values[start : end + 1].mean() for end in range(i, 12)) for start in range(i + 1))
        for i in range(12)
    ]
    return module.isotonic_l2(values[None])[0], torch.stack(expected)
