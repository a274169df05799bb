import os
import threading
import time
from concurrent.futures import CancelledError

import pytest

from legendary_engine.base.parallel import Worker, starmap


def test_results_come_in_order_from_other_processes():
    assert list(starmap(pow, [(2, n) for n in range(20)])) == [2**n for n in range(20)]
    assert os.getpid() not in starmap(os.getpid, [()] * 4)


def test_a_jobs_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(starmap(divmod, [(1, 1), (1, 0)]))


def test_workers_import_nothing_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("open('imported', 'w')")
    monkeypatch.chdir(tmp_path)
    assert list(starmap(abs, [(-1,)])) == [1]
    assert not (tmp_path / "imported").exists()


def test_closing_a_worker_ends_the_job_that_another_thread_waits_for():
    worker = Worker()
    assert worker.call(os.getpid) != os.getpid()
    threading.Timer(0.05, worker.close).start()
    with pytest.raises(CancelledError):
        worker.call(time.sleep, 600)
