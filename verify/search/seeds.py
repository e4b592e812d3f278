"""Random numbers that are the same on every run with one seed."""

from hashlib import blake2b

import numpy as np


def random_stream(seed: int, *task: object) -> np.random.Generator:
    """Each task has its own stream, so that no result depends on the order of the work."""
    digest = blake2b(repr((seed, *task)).encode(), digest_size=16).digest()
    return np.random.default_rng(int.from_bytes(digest))
