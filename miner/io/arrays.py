"""Arrays that grow inside kernels."""

import numpy as np

from miner.jit import Array, allocating_kernel


@allocating_kernel
def with_room(array: Array, used: int, room: int) -> Array:
    """The same array if it has room for so many more items, else a larger one with those in use."""
    if used + room <= len(array):
        return array
    larger = np.empty(2 * used + room, array.dtype)
    for i in range(used):  # slice assignment compiles slowly
        larger[i] = array[i]
    return larger
