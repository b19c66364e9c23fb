import math
import time
from concurrent.futures import BrokenExecutor
from multiprocessing import active_children

from synth.batch.workers import Workers


def test_an_error_belongs_to_its_job():
    with Workers(2) as workers:
        answers = dict(workers.run(math.sqrt, [4, -1, 9]))
    assert isinstance(answers.pop(-1), ValueError)
    assert answers == {4: 2, 9: 3}


def test_a_job_that_kills_its_process_loses_no_other():
    jobs = ["1", "__import__('os')._exit(1)", "3", "4"]
    with Workers(1) as workers:
        answers = list(workers.run(eval, jobs))
    assert sorted(job for job, _ in answers) == sorted(jobs)
    assert [job for job, answer in answers if isinstance(answer, BrokenExecutor)] == [jobs[1]]
    assert sorted(answer for _, answer in answers if isinstance(answer, int)) == [1, 3, 4]


def test_leaving_does_not_wait_for_running_jobs():
    with Workers(1) as workers:
        assert next(workers.run(time.sleep, [0, 3600])) == (0, None)
        started = active_children()
    assert started
    assert not any(child.is_alive() for child in started)
