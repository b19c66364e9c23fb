"""Enumeration on further types and libraries, and the agent over ZeroMQ, each at two sizes."""

import os
import subprocess
import sys
import time
from pathlib import Path

import zmq

import synth
from agent.challenge import Teacher, select
from agent.learner import Insight
from agent.policy import PolicyAgent
from benchmarks.enumeration import LIBRARIES
from benchmarks.startup import process, timed
from synth.enumerator.stream import forget

QUERIES = (
    ("[String] -> String", "strings"),
    ("Int -> [Int] -> [Bool]", "lists"),
    ("[(Int, Char)] -> String", "prelude"),
    ("[(String, [Int])] -> [(Int, String)]", "default"),
    ("(a -> b) -> [a] -> [b]", "lists"),
    ("Double -> [Double] -> Double", "default"),
    ("Map String Int -> [String]", "default"),
    ("Tree -> [Int]", str(LIBRARIES / "trees.lib")),
)
SIZES = (2_000, 20_000)


class Remote:
    """An agent in another process, as the official environment reaches it."""

    def __init__(self, socket: zmq.Socket) -> None:
        self._socket = socket

    def step(self, reward: int, character: str) -> str:
        self._socket.send_string(str(reward))
        self._socket.send_string(character)
        return self._socket.recv_string()

    def insight(self) -> Insight:
        return Insight()


def enumeration(type: str, library: str) -> None:
    synth.enumerate(type, library)[100]  # loads the machine code
    for size in SIZES:
        called = timed(lambda size=size: (forget(), synth.enumerate(type, library)[:size]), 1)
        arguments = ["-m", "synth", "enumerate", type, "--library", library, "-n", str(size)]
        printed = timed(process(arguments), 1)
        print(f"{type:<37}{Path(library).stem:<8}{size:>7,}: {called}, printed {printed}")


def lessons(learner, tasks: str) -> str:
    teacher, started = Teacher(seed=1), time.perf_counter()
    steps = sum(teacher.teach(learner, task).steps for task in select(tasks))
    return f"{steps:,} steps in {time.perf_counter() - started:.1f} s"


def over_the_wire(tasks: str) -> str:
    with zmq.Context() as context, context.socket(zmq.PAIR) as socket:
        socket.linger, socket.rcvtimeo = 0, 60_000
        port = socket.bind_to_random_port("tcp://127.0.0.1")
        command = [sys.executable, "-m", "agent.run", str(port)]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as agent:
            try:
                socket.recv()
                return lessons(Remote(socket), tasks)
            finally:
                agent.terminate()


if __name__ == "__main__":
    print(f"load {os.getloadavg()[0]:.1f}")
    for query in QUERIES:
        enumeration(*query)
    for tasks in "7.2", "1-9":
        print(f"tasks {tasks}: {lessons(PolicyAgent(), tasks)}; by ZeroMQ {over_the_wire(tasks)}")
