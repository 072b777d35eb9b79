"""A run of several cohorts that is stopped, or loses a worker, ends at once and changes nothing."""

import shutil
import subprocess
import sys

import pytest

from netpathid.io.staging import files_below
from tests.inputs.loading import maf, named, save

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

# The run signals itself on entering a function, so that the moment does not depend on the machine's speed.
PROGRAM = """
import itertools, multiprocessing, os, signal, sys, threading
from netpathid.cli import main

class Finalised:
    def __del__(self):
        stop()

def stop():
    os.kill(os.getpid(), signal.SIGTERM)

def stop_all(name):
    os.killpg(0, getattr(signal, name))

def kill_a_worker():
    os.kill(multiprocessing.active_children()[0].pid, signal.SIGKILL)

def watch(frame, event, argument):
    if frame.f_code.co_qualname == {function!r} and next(calls) == {call}:
        {deed}

calls = itertools.count(1)
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.settrace(watch)
sys.settrace(watch)
main()
"""
MOMENTS = {
    "while files are read": ("read_mutations", 1),
    "before the pool is made": ("local_executor", 1),
    "before the first worker starts": ("BaseProcess.start", 1),
    "between two workers' starts": ("BaseProcess.start", 2),
    "while workers load": ("_next_finished", 1),
    "when one cohort is done": ("_next_finished", 2),
    "while the pool ends": ("ProcessPoolExecutor.shutdown", 1),
    "while tables are written": ("write_table", 2),
}


@pytest.fixture
def run(four, tmp_path):
    """Run into earlier results, which must stay as they are, and return the status and standard error."""

    def contents():
        return {name: (tmp_path / name).read_bytes() for name in files_below(tmp_path)}

    def run(function, call, deed):
        before, program = contents(), PROGRAM.format(function=function, call=call, deed=deed)
        command = [sys.executable, "-c", program, "drivers", *files, "--threads", "2", "--out", out]
        # Workers share these pipes, so this returns only when none is left.
        ended = subprocess.run(command, capture_output=True, text=True, start_new_session=True, timeout=120)
        assert contents() == before
        return ended.returncode, ended.stderr

    files = save(tmp_path, a_maf=maf(named("a")), b_maf=maf(named("b")), c_maf=maf(named("c")))
    out = shutil.copytree(four, tmp_path / "out")
    return run


@pytest.mark.parametrize("moment", MOMENTS)
def test_sigterm_ends_the_run(run, moment):
    status, said = run(*MOMENTS[moment], "stop()")
    assert status == 130 and said.endswith("Interrupted. Nothing was lost.\n") and "Traceback" not in said


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize("moment", ["between two workers' starts", "when one cohort is done"])
def test_a_signal_to_every_process_ends_the_run(run, moment, name):
    status, said = run(*MOMENTS[moment], f"stop_all({name!r})")
    assert status == 130 and "Interrupted. Nothing was lost." in said


def test_a_signal_that_python_drops_in_a_finaliser_ends_the_run(run):
    status, said = run("local_executor", 1, "Finalised()")
    assert status == 130 and said.endswith("Interrupted. Nothing was lost.\n")


def test_a_killed_worker_is_one_message(run):
    status, said = run(*MOMENTS["while workers load"], "kill_a_worker()")
    assert (status, len(said.splitlines())) == (2, 1) and "a worker was killed" in said, said
