import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from fonn import limits
from fonn.system.deadline import Deadline, DeadlineError


@pytest.fixture(autouse=True)
def brief_deadline(monkeypatch):
    monkeypatch.setattr(limits, "DEADLINE_SECONDS", 0.2)


def work_for(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        time.sleep(0.01)


def overrun(**options):
    with Deadline(**options):
        work_for(30)


def test_it_stops_one_long_match():
    with pytest.raises(DeadlineError, match=r"deadline of 0\.2 seconds"), Deadline():
        re.fullmatch(r"(a+)+b", "a" * 60)


def test_it_stops_work_in_other_threads():
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(overrun) for _ in range(3)]
    assert [type(run.exception()) for run in runs] == [DeadlineError] * 3


def test_without_signals_it_touches_no_handler_and_no_timer(monkeypatch):
    monkeypatch.setattr("fonn.system.deadline.signal", None)
    with pytest.raises(DeadlineError):
        overrun(use_signals=False)


@pytest.mark.parametrize("use_signals", [True, False])
def test_nothing_is_left_behind_after_the_block(use_signals):
    handlers = [signal.getsignal(number) for number in signal.valid_signals()]
    with Deadline(use_signals=use_signals):
        pass
    work_for(0.4)
    assert [signal.getsignal(number) for number in signal.valid_signals()] == handlers
