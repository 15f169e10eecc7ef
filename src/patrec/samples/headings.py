"""What a column's name suggests. It is only a hint: evidence works under any other name."""

import re

WORD = re.compile(r"\d+|[^\W\d_]+")
_SPECIMEN = r"specimen|subject|patient|participant|individual|animal|speaker|donor|person"
_NUMBERING = re.compile(rf"\bid\b|\b({_SPECIMEN})s?( ?(id|no|nr|num|number|code|name))?$")


def words(name: str) -> str:
    """In lower case, with `mouseID` and `mouse_id` as `mouse id`."""
    return " ".join(WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def names_specimens(name: str) -> bool:
    """As `patient` and `mouse_id` do, and `patient_age` does not."""
    return bool(_NUMBERING.search(words(name)))
