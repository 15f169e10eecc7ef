"""The noise under which samples are seen."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Condition:
    noise: str = "none"
    level: float = 0.0


@dataclass(frozen=True)
class View:
    """Copies of the samples, one after another, each under its own conditions."""

    copies: tuple[tuple[Condition, ...], ...] = ((),)
    # Training copies and test samples draw different noise.
    for_training: bool = False

    @classmethod
    def under(cls, condition: Condition) -> "View":
        return cls(((condition,),)) if condition.level else CLEAN


CLEAN = View()
