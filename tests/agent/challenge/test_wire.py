from concurrent.futures import ThreadPoolExecutor

import pytest
import zmq

from agent.challenge.wire import attend, endpoint
from synth.errors import InputError

PATIENCE = 120


class Scorekeeper:
    def step(self, reward, character):
        return "é+-"[reward]


@pytest.fixture
def environment():
    with (
        ThreadPoolExecutor() as pool,
        zmq.Context() as context,
        context.socket(zmq.PAIR) as socket,
    ):
        socket.rcvtimeo = PATIENCE * 1000
        port = socket.bind_to_random_port("tcp://127.0.0.1")
        yield (
            socket,
            lambda patience=PATIENCE: pool.submit(attend, Scorekeeper(), str(port), patience),
        )


def test_every_spelling_of_a_reward_is_read_until_the_environment_leaves(environment):
    socket, start = environment
    learning = start()
    assert socket.recv() == b"hello"
    replies = ""
    for reward in ("0", "1", "-1", "True", "False"):
        socket.send_string(reward)
        socket.send_string("ß")
        replies += socket.recv_string()
    socket.close()
    assert (replies, learning.result(PATIENCE)) == ("é+-+é", 5)


def test_another_protocol_is_named(environment):
    socket, start = environment
    learning = start()
    socket.recv()
    socket.send(b"maybe")
    socket.send(b"x")
    with pytest.raises(InputError, match="expected a reward"):
        learning.result(PATIENCE)


def test_a_mute_environment_is_not_waited_for_forever(environment):
    _, start = environment
    with pytest.raises(InputError, match="no environment answered"):
        start(patience=0.05).result(PATIENCE)


def test_addresses():
    for spelling in ("5556", "127.0.0.1:5556", "tcp://127.0.0.1:5556"):
        assert endpoint(spelling) == "tcp://127.0.0.1:5556"
    for spelling in ("", "0", "65536", "tcp://127.0.0.1", "seven"):
        with pytest.raises(InputError, match="expected a port"):
            endpoint(spelling)
