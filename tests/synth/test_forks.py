import os
import signal
import threading

import pytest

import synth


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("type", ["Int -> Int", "String -> String"])
def test_a_child_forked_during_an_enumeration_can_finish_it(type):
    inside, forked = threading.Event(), threading.Event()

    @synth.primitive(type)
    def double(value):
        if not inside.is_set():
            inside.set()
            forked.wait()
        return value * 2

    programs = synth.enumerate(type, synth.Library() | double, max_cost=4)
    thread = threading.Thread(target=list, args=[programs])
    thread.start()
    inside.wait()
    if not (child := os.fork()):
        signal.alarm(120)
        try:
            os._exit(len(list(programs)))
        finally:
            os._exit(99)
    forked.set()
    thread.join()
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == len(list(programs)) == 4
