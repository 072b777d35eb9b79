"""Forking depends on the state of the whole process, so most of these run in one of their own."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

START = """
import os, signal, threading, time
from netpathid.model.errors import InputError
from netpathid.numerics import local

def each(job, items=range(4)):
    with local.started(job, items, processes=2, threads=2) as futures:
        return [future.result() for future in futures]

def forks():
    return os.getpid() not in each(lambda _: os.getpid())
"""


def output(program):
    return subprocess.check_output([sys.executable, "-c", START + program], text=True, timeout=60).strip()


def is_running(process):
    status = Path(f"/proc/{process}/stat")
    return status.exists() and ") Z" not in status.read_text()


def test_copies_run_closures_in_order_and_can_be_made_again():
    assert output("step = 10\nprint(each(lambda item: item * step), forks(), forks())") == (
        "[0, 10, 20, 30] True True"
    )


def test_nothing_is_forked_beside_another_thread_or_inside_a_copy():
    program = """
print(set(each(lambda _: forks())))
threading.Thread(target=time.sleep, args=[60], daemon=True).start()
print(forks())
"""
    assert output(program) == "{False}\nFalse"


def test_threads_serve_where_there_are_no_semaphores():
    program = """
import _multiprocessing, multiprocessing.synchronize
def refuse(*arguments):
    raise OSError(38, "Function not implemented")
_multiprocessing.SemLock = refuse
print(forks())
"""
    assert output(program) == "False"


def test_bad_input_in_a_copy_keeps_its_file_and_line():
    program = """
def refuse(item):
    raise InputError("it is bad", "a.seg", 3, "Correct it.")
try:
    each(refuse)
except InputError as error:
    print(error)
"""
    assert output(program) == "a.seg, line 3: it is bad. Correct it."


def test_a_killed_copy_is_a_lack_of_memory_and_no_hang():
    program = """
try:
    each(lambda _: os.kill(os.getpid(), signal.SIGKILL))
except MemoryError as error:
    print(error)
"""
    assert "was killed" in output(program)


def test_copies_end_with_a_killed_parent():
    program = START + "each(lambda _: (os.write(1, b'%d\\n' % os.getpid()), time.sleep(60)))"
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        copies = [int(parent.stdout.readline()) for _ in range(2)]
        assert all(map(is_running, copies))
        parent.send_signal(signal.SIGKILL)
        # The pipe closes when the last of them has gone.
        assert parent.stdout.read() == b""
    time.sleep(0.2)
    assert not any(map(is_running, copies))
