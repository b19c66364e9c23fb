"""The learner's side of the official ZeroMQ protocol."""

import re

import zmq

from agent.learner import Learner
from synth.errors import InputError

REWARDS = {b"-1": -1, b"0": 0, b"1": 1, b"True": 1, b"False": 0}
_QUIET_MS = 50  # only then is the connection checked, so that a step needs no poll


def endpoint(address: str) -> str:
    """`tcp://HOST:PORT`, from itself, from `HOST:PORT`, or from a port on this machine."""
    parts = re.fullmatch(r"(?:(?:tcp://)?([^\s:/]+):)?([0-9]{1,5})", address.strip())
    if not parts or not 0 < int(parts[2]) < 2**16:
        raise InputError(f"expected a port or tcp://HOST:PORT, not {address!r}")
    return f"tcp://{parts[1] or '127.0.0.1'}:{parts[2]}"


def attend(learner: Learner, address: str, patience: float = 30) -> int:
    """Learn from an environment until it goes away, and return the number of steps taken.

    `patience` is how many seconds to wait for its first message.
    """
    address = endpoint(address)
    with (
        zmq.Context() as context,
        context.socket(zmq.PAIR) as socket,
        socket.get_monitor_socket(zmq.EVENT_DISCONNECTED) as departures,
    ):
        socket.linger = 0
        try:
            socket.connect(address)
        except zmq.ZMQError as error:
            raise InputError(f"cannot connect to {address}: {error.strerror}") from None
        socket.send(b"hello")
        if not socket.poll(round(patience * 1000)):
            raise InputError(f"no environment answered at {address} within {patience:g} s")
        socket.rcvtimeo = _QUIET_MS

        def receive() -> bytes | None:
            while True:
                try:
                    return socket.recv()
                except zmq.Again:
                    if departures.poll(0) and not socket.poll(0):
                        return None

        steps = 0
        while (reward := receive()) is not None and (message := receive()) is not None:
            character = message.decode(errors="replace")
            if reward not in REWARDS or len(character) != 1:
                raise InputError(
                    f"expected a reward and one character from {address},"
                    f" not {reward[:20]!r} and {message[:20]!r}"
                )
            socket.send(learner.step(REWARDS[reward], character).encode())
            steps += 1
        return steps
