import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import hustings

# Each would take hours. The thread that prints can do so only if the GIL is released.
PROGRAM = """
import signal, threading, time
from concurrent.futures import ThreadPoolExecutor
import hustings, pandas
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, print, ["running"], {{"flush": True}}).start()
try:
    with ThreadPoolExecutor(2) as pool:
        hustings.{call}
except KeyboardInterrupt:
    time.sleep(0.5)
    spent = time.process_time()
    time.sleep(0.3)
    print("stopped" if time.process_time() - spent < 0.02 else "still working")
"""


@pytest.mark.parametrize(
    "call",
    [
        "elect(until='1000d')",
        "elect(nodes=20_000, until='1000d')",
        "sweep(until='1000d', seeds=9)",
        "sweep(until='1000d', seeds=9, executor=pool)",
    ],
)
def test_ctrl_c_stops_the_work(call):
    with subprocess.Popen([sys.executable, "-c", PROGRAM.format(call=call)], stdout=subprocess.PIPE) as child:
        watchdog = threading.Timer(30, child.kill)
        watchdog.start()
        try:
            assert child.stdout.readline() == b"running\n"
            child.send_signal(signal.SIGINT)
            assert child.stdout.read() == b"stopped\n"
        finally:
            watchdog.cancel()
            child.kill()


def test_threads_get_their_own_results():
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda seed: hustings.elect(nodes=50, seed=seed), range(8)))
    assert results == [hustings.elect(nodes=50, seed=seed) for seed in range(8)]
