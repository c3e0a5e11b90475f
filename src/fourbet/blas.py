"""NumPy's BLAS library starts a thread for each core, whatever number of workers was asked for."""

import os

_THREAD_COUNTS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def use_one_blas_thread() -> None:
    """Call this before NumPy is imported. It holds for child processes; a user's setting stands."""
    for variable in _THREAD_COUNTS:
        os.environ.setdefault(variable, "1")
