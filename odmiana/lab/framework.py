"""PyTorch, which only training needs. The modules that train import it from here, and are themselves imported late."""

from collections.abc import Iterator
from contextlib import contextmanager

from odmiana.errors import OdmianaError

try:
    import torch
except ModuleNotFoundError:
    raise OdmianaError("this training needs PyTorch: run pip install torch, or install the `train` extra") from None

__all__ = ["seeded", "torch"]


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Make training repeatable, and leave the caller's random state as it was.

    It runs on one thread, because sums that are split between threads round differently.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)
