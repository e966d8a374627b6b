import multiprocessing
import threading
import warnings

from youden.stats.kernels.parallel import WORTH_A_THREAD, on_both


def meets_a_helper():
    """Each half waits for the other, so this ends only if two threads run."""
    barrier = threading.Barrier(2, timeout=10)
    return sorted(on_both(lambda _: barrier.wait(), 0, 1, WORTH_A_THREAD))


def test_a_forked_process_has_a_helper_of_its_own():
    """Work queued for the parent's thread would never be taken, and would keep its arrays."""
    assert meets_a_helper() == [0, 1]
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        pool = multiprocessing.get_context("fork").Pool(1)
    with pool:
        assert pool.apply_async(meets_a_helper).get(30) == [0, 1]
