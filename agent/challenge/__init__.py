"""Round 1 of the General AI Challenge: its teacher, its tasks, and tasks of your own."""

from agent.challenge.catalogue import select
from agent.challenge.disguise import Disguised
from agent.challenge.draw import Draw
from agent.challenge.task import Instance, Question, Task, table, task
from agent.challenge.teacher import Result, Step, Teacher

__all__ = [
    "Disguised",
    "Draw",
    "Instance",
    "Question",
    "Result",
    "Step",
    "Task",
    "Teacher",
    "select",
    "table",
    "task",
]
