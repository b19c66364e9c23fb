"""What each line typed at the prompt does."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from rich.console import Console
from rich.text import Text

import synth
from synth.colours import coloured
from synth.enumerator.budget import Stopped
from synth.errors import Failure, InputError, nearest, within
from synth.interrupts import deferring_interrupts
from synth.lang.declarations import parse_data, show_data
from synth.lang.names import Names
from synth.lang.parse import parse_definitions
from synth.lang.show import show_value
from synth.lang.terms import Definition, Ref, Skill, Term
from synth.lang.types import Scheme, is_function, show_scheme, signature
from synth.library import Library
from synth.library.component import redirect
from synth.library.reference import describe
from synth.program import Program
from synth.query import Expression, Query, read_query, show_result
from synth.ranges import positive, read_number, whole
from synth.repl.definitions import keyword_of, with_skill, with_type
from synth.repl.listing import Listing
from synth.solver.api import search_for
from synth.solver.exemplify import differences
from synth.solver.outcome import NotFound
from synth.solver.search import Search
from synth.spec.spec import Spec

ANSWERS_A_PAGE = 3
PROGRAMS_A_PAGE = 10
SHARE_FOR_OTHERS = 0.2
"""Of the timeout: what a first page spends after its first answer."""
MAX_LISTED = 10**9

FORMS = {
    'f "abcde" 2 == "de"': "a predicate: programs that meet it",
    "ab cd -> cd; x y -> y": "examples, with ; between them: the same",
    "[a] -> [a]": "a type: its programs, cheapest first",
    "map (* 2) [1 .. 4]": "an expression: its value and type",
    "let double x = x + x": "a definition, which joins the library",
    "data Suit = Red | Black": "a type, which joins the library",
    'it "abc", it2 "abc"': "in an expression, the first and second program listed",
}
COMMANDS = {
    ":more": ("[N]", "list N more programs"),
    ":exemplify": ("", "show inputs on which the answers differ"),
    ":python": ("[N]", "print program N as Python (default 1)"),
    ":learn": ("[N]", "add what program N teaches to the library (default 1)"),
    ":save": ("FILE", "write the library, for --library"),
    ":type": ("EXPRESSION", "show its type, and do not run it"),
    ":doc": ("NAME", "show its types, its meaning and an example"),
    ":timeout": ("[S]", "show or set the seconds that a search may take"),
    ":help": ("", "show this"),
    ":quit": ("", "leave, as Ctrl-D does; Ctrl-C ends only the search"),
}
_STYLES = {"comment": "dim", "keyword": "magenta", "number": "yellow", "string": "green"}


class Session:
    def __init__(self, library: Library, timeout: float, source: str | None = None) -> None:
        """`source` is the file that the library came from, which `:save` may replace."""
        self.library = library
        self.timeout = timeout
        self.unsaved = False
        self.finished = False
        self._replaceable = {Path(source).resolve()} if source else set()
        self._listing = Listing(tuple, 1)
        self._spec: Spec | None = None
        self._search: Search | None = None
        self._out = Console(soft_wrap=True)
        self._notes = Console(soft_wrap=True, stderr=True)

    def enter(self, line: str) -> int:
        """Carry out a line. The result is the exit status that a command would have."""
        try:
            if line.lstrip().startswith(":"):
                word, _, argument = line.strip().partition(" ")
                self._command(word)(argument.strip())
            elif line.strip().removesuffix("()") in ("help", "?", "quit", "exit"):
                raise InputError("commands start with a colon: :help lists them, and :quit leaves")
            elif keyword := keyword_of(line):
                self._define(keyword[1], line, keyword.end())
            elif line.strip():
                self._ask(self._read(line))
        except InputError as error:
            self.note(f"error: {error}", "red")
            return 2
        except (NotFound, Stopped, Failure) as error:
            self.note(str(error), "yellow")
            return 1
        return 0

    def note(self, text: str, style: str = "dim") -> None:
        with deferring_interrupts():
            self._notes.print(Text(text, style))

    def _print(self, text: Text) -> None:
        with deferring_interrupts():
            self._out.print(text)

    def _command(self, word: str) -> Callable[[str], None]:
        matches = [name for name in COMMANDS if name.startswith(word.lower())]
        if not matches or word == ":":
            hint = nearest(word, COMMANDS) or "; :help lists them"
            raise InputError(f"there is no command {word}{hint}")
        method: Callable[[str], None] = getattr(self, matches[0].replace(":", "_"))
        return method

    def _names(self, line: str) -> tuple[Names, Callable[[Term], Term]]:
        """What a line may name, and a function that puts programs in place of `it` and `it2`.

        The next query renumbers those. The last query's own data types are known too.
        """
        listed: dict[Definition, Term] = {}
        for name, digits in set(re.findall(r"\b(it([1-9]\d{0,5})?)\b", line)):
            if int(digits or 1) <= len(self._listing.programs):
                program = self._listing.pick(int(digits or 1))
                listed[Skill(name, program.term, Scheme(program.type))] = program.term
        library = self._spec.extend(self.library) if self._spec and listed else self.library
        names = {each.name: (each,) for each in listed} | dict(library.names)
        return names, lambda term: redirect(term, lambda each: listed.get(each, Ref(each)))

    def _read(self, line: str) -> Query:
        names, resolved = self._names(line)
        query = read_query(line, self.library, names)
        if not isinstance(query, Expression):
            return query
        program = Program(resolved(query.program.term), query.scheme.type, query.program.cost)
        return Expression(program, query.scheme)

    def _define(self, keyword: str, line: str, start: int) -> None:
        (names, resolved), library, shown = self._names(line), self.library, []
        with within(line, start):
            if keyword == "data":
                data = parse_data(line[start:], names)
                library, shown = with_type(library, data), [show_data(data)]
            for skill in (
                parse_definitions(line[start:], names, resolved) if keyword == "let" else ()
            ):
                library = with_skill(library, skill)
                shown.append(f"{skill.name} :: {show_scheme(skill.scheme)}")
        self.library, self.unsaved = library, True
        self._print(Text("\n".join(shown), "cyan"))

    def _ask(self, query: Query) -> None:
        if isinstance(query, Expression):
            self._evaluate(query.program, query.scheme)
            return
        if isinstance(query, Spec):
            self._print(Text(f"f :: {query.type}", "cyan"))
            self._spec = query
            self._listing = Listing(lambda: self._answers(query), ANSWERS_A_PAGE)
        else:
            self._spec = None
            stream = synth.enumerate(show_scheme(query), self.library)
            self._listing = Listing(lambda: stream, PROGRAMS_A_PAGE)
        self._more("")

    def _answers(self, spec: Spec) -> Iterator[Program]:
        """A first page does not keep the user waiting for other readings, which may not exist."""
        self._search = search = search_for(spec, library=self.library, timeout=self.timeout)
        for program in search:
            if not self._listing.programs:
                search.continue_for(self.timeout * SHARE_FOR_OTHERS)
            yield program

    def _evaluate(self, program: Program, scheme: Scheme) -> None:
        """A function becomes program 1. A value leaves the list alone, so `it` can be retried."""
        if is_function(program.type):
            self._spec, self._listing = None, Listing(tuple, 1)
            self._listing.programs.append(program)
        text = str(program) if is_function(program.type) else show_result(program)
        self._print(_coloured(text, "haskell") + Text(f" :: {show_scheme(scheme)}", "cyan"))

    def _more(self, argument: str) -> None:
        listing = self._listing
        count, before = _number(argument, listing.page), len(listing.programs)
        if self._search and before:
            self._search.continue_for(self.timeout)
        for program in listing.more(count):
            number = Text(f"{len(listing.programs):>3}  ", "dim")
            remark = "" if program.confidence is None else f"  -- {program.confidence:.2f}"
            self._print(Text.assemble(number, _coloured(str(program), "haskell"), (remark, "dim")))
        if len(listing.programs) < before + count:
            hint = "; :more looks for longer" if self._spec and not before else ""
            self.note(f"no more were found{hint}" if listing.programs else "no program was found")

    def _exemplify(self, _: str) -> None:
        spec, programs = self._spec, self._listing.programs
        if spec is None or len(programs) < 2:
            raise InputError(":exemplify needs two answers to a predicate or to examples")
        found = differences(programs, like=[example.inputs for example in spec.examples])
        for difference in found:
            self._print(_coloured(spec.show_call(difference.inputs), "haskell"))
            for number, output in enumerate(difference.outputs, 1):
                shown = _coloured(show_value(output, signature(spec.type)[1]), "haskell")
                self._print(Text.assemble((f"{number:>3}  ", "dim"), shown))
        if not found:
            self.note("they agree on every input that was tried")

    def _python(self, argument: str) -> None:
        program = self._listing.pick(_number(argument, 1))
        self._print(_coloured(program.to_python(), "python"))

    def _learn(self, argument: str) -> None:
        known = set(self.library.skills)
        self.library = self.library.learn([self._listing.pick(_number(argument, 1))])
        self.unsaved = True
        gained = [skill for skill in self.library.skills if skill not in known]
        for skill in gained:
            body = Program(skill.term, skill.scheme.type, 0)
            type = Text(f" :: {show_scheme(skill.scheme)}", "cyan")
            self._print(_coloured(f"{skill.name} = {body}", "haskell") + type)
        learned = f"{len(gained)} new skill{'s' * (len(gained) != 1)}"
        self.note(f"{learned}, and refitted costs; :save FILE keeps them")

    def _save(self, argument: str) -> None:
        if not argument:
            raise InputError(":save needs the name of a file, as in :save mine.lib")
        path = Path(os.path.expanduser(argument.strip("\"'")))
        if os.path.exists(path) and path.resolve() not in self._replaceable:
            raise InputError(f"{path} exists, and is not this session's library: choose a new name")
        self.library.save(path)
        self._replaceable.add(path.resolve())
        self.unsaved = False
        self.note(f"saved; start with --library {path} to use it")

    def _type(self, argument: str) -> None:
        query = self._read(argument)
        if not isinstance(query, Expression):
            raise InputError(":type needs an expression, as in :type map toUpper")
        type = Text(f" :: {show_scheme(query.scheme)}", "cyan")
        self._print(_coloured(argument, "haskell") + type)

    def _doc(self, argument: str) -> None:
        if not argument:
            raise InputError(":doc needs a name, as in :doc foldr")
        for line in describe(argument, self.library.names):
            self._print(Text(line, "" if line.startswith(" ") else "cyan"))

    def _timeout(self, argument: str) -> None:
        if argument:
            self.timeout = positive(read_number(argument))
        self.note(f"a search may take {self.timeout:g} s")

    def _help(self, _: str) -> None:
        usages = {f"{name} {usage}": effect for name, (usage, effect) in COMMANDS.items()}
        for form, effect in (FORMS | usages).items():
            self._print(Text.assemble((f"  {form:<24}", "cyan"), effect))

    def _quit(self, _: str) -> None:
        self.finished = True


def _number(argument: str, default: int) -> int:
    return whole(read_number(argument), 1, MAX_LISTED) if argument else default


def _coloured(code: str, language: str) -> Text:
    runs = coloured(code.rstrip(), language)
    return Text.assemble(*((text, _STYLES.get(kind, "")) for kind, text in runs))
