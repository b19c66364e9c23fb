"""A person at the keyboard, in the learner's place."""

from prompt_toolkit import Application
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from agent.challenge import Step
from agent.learner import Insight, is_sayable
from agent.views.tape import Tape

HELP = "Each key replies to the teacher's last character. Space is silence. Ctrl-C stops."


class Human:
    """Sees exactly what a learner sees: characters and rewards, and no boundaries."""

    def __init__(self) -> None:
        self._tape = Tape()
        self._character = self._reply = ""
        self._total = 0
        keys = KeyBindings()

        @keys.add("<any>")
        def reply(event: KeyPressEvent) -> None:
            if len(event.data) == 1 and event.data.isprintable() and is_sayable(event.data):
                event.app.exit(result=event.data)

        @keys.add("c-c")
        @keys.add("c-d")
        def stop(event: KeyPressEvent) -> None:
            event.app.exit(exception=KeyboardInterrupt)

        window = Window(FormattedTextControl(self._screen, show_cursor=False))
        self._prompt: Application[str] = Application(
            Layout(window), key_bindings=keys, erase_when_done=True
        )

    def step(self, reward: int, character: str) -> str:
        if self._character:
            self._tape.add(Step(self._character, self._reply, reward))
        self._total += reward
        self._character = character
        self._reply = self._prompt.run()
        return self._reply

    def insight(self) -> Insight:
        return Insight()

    def _screen(self) -> str:
        width = self._prompt.output.get_size().columns - 1
        teacher, agent, rewards = self._tape.rows(width, pending=self._character)
        return "\n".join([HELP, "", teacher, agent + "_", rewards, "", f"total {self._total:+}"])
