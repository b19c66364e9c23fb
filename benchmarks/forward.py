"""python -m benchmarks.forward: steps to pass each task, for the forward and the policy agent."""

import os
import statistics
from argparse import ArgumentParser

from agent.challenge import Result, Teacher, select
from agent.forward import ForwardAgent
from agent.policy import PolicyAgent

AGENTS = {"forward": ForwardAgent, "policy": PolicyAgent}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--micro", default="1-4,1,5", help="in order, in one life")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--max-steps", type=int, default=4000, help="for each task")
    parser.add_argument("--agents", nargs="+", choices=AGENTS, default=list(AGENTS))
    options = parser.parse_args()
    tasks = select(options.micro)
    for name in options.agents:
        lives = []
        for seed in range(1, options.seeds + 1):
            teacher, learner = Teacher(seed, options.max_steps), AGENTS[name](seed=seed)
            lives.append([teacher.teach(learner, task) for task in tasks])
        for results in zip(*lives, strict=True):
            print(f"{name:8} {_summary(results)}")
        every = [result for life in lives for result in life]
        pace = 1000 * sum(each.seconds for each in every) / sum(each.steps for each in every)
        print(f"{name}: {pace:.2f} ms a step, load {os.getloadavg()[0]:.1f}", flush=True)


def _summary(results: tuple[Result, ...]) -> str:
    steps = [result.steps for result in results if result.passed]
    median = f", in a median of {statistics.median(steps):,.0f} steps" if steps else ""
    return f"{results[0].task:5} passed on {len(steps)} of {len(results)} seeds{median}"


if __name__ == "__main__":
    main()
