"""The work behind the rules. What differs between the tasks is behind `Task`."""

from patrec.registry import exports

__all__, __getattr__ = exports(__name__, Study="study", Task="task", task_of="task")
