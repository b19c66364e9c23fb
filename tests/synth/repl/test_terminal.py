"""The prompt in a real pseudo-terminal."""

import pexpect
import pytest

READY = "\x1b[?2004h"  # a prompt turns bracketed paste on once it owns the terminal
UP = "\x1b[A"
HOPELESS = 'f 1 == "kq7" && f 2 == "" && f 3 == "Zw" && length (f 4) == 977 && null (f 4)'


class Terminal:
    def __init__(self, child):
        self.child = child
        child.expect_exact(READY)

    def type(self, keys, *expected):
        self.child.send(keys)
        for text in expected:
            self.child.expect_exact(text)

    def leave(self):
        self.child.send("\x04")
        self.child.expect(pexpect.EOF)
        return self.child.wait()


@pytest.fixture
def start(spawn, tmp_path):
    options = ["--timeout", "600", "--history", tmp_path / "state" / "history"]
    return lambda: Terminal(spawn("synth", "repl", *options))


def test_searching_completing_and_interrupting(start):
    terminal = start()
    terminal.type('f "abc" == "cba"\r', "f :: String -> String", "reverse", READY)
    terminal.type(":pyt\t", "hon")
    terminal.type("\r", "def", READY)
    terminal.type("intercal\t", "ate")
    terminal.type(' "-" ["a", "b"]\r', '"a-b"', READY)
    terminal.type(HOPELESS + "\r", "f :: Int -> String")
    terminal.type("\x03", "interrupted", READY)
    terminal.type("half a line\x03", READY)
    terminal.type('f "abc" == "ABC"\r', "pper", READY)
    assert terminal.leave() == 0


def test_history_lasts_and_unsaved_skills_are_pointed_out(start, tmp_path):
    first = start()
    first.type("\\s -> unwords (map reverse (words s))\r", READY)
    first.type(":learn\r", "new skill", READY)
    first.type("111 * 111\r", "12321", READY)
    first.type("\x04", "not saved", READY)
    assert first.leave() == 0
    assert (tmp_path / "state" / "history").stat().st_mode & 0o077 == 0
    second = start()
    second.type(UP, "111 * 111")
    second.type("\r", "12321", READY)
    assert second.leave() == 0
