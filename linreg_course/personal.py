"""The data that a notebook is given: drawn from the learner's name, or packed into a cell."""

import base64
import hashlib
import unicodedata
import zlib
from functools import cache
from pathlib import Path

import numpy as np

from linreg.datasets import Houses, load_houses

DEFAULT_STUDENT = "learner"

_all_houses = cache(load_houses)


def exact_id(text: str) -> str:
    """An id without regard to case, surrounding spaces or how its accents are encoded."""
    return unicodedata.normalize("NFKC", text).strip().casefold()


def my_rng(student: str) -> np.random.RandomState:
    """Random numbers that depend only on a name or student id.

    Capitals and surrounding spaces make no difference. The generator is a ``RandomState``
    because NumPy promises never to change its stream: a student and the grader get the same
    numbers from different versions.

    Parameters
    ----------
    student : str

    Examples
    --------
    >>> my_rng("Ada").randint(1000) == my_rng(" ada ").randint(1000)
    True
    """
    if not isinstance(student, str) or not student.strip():
        raise ValueError(f"student must be your name or id, in quotes, not {student!r}.")
    name = exact_id(student)
    return np.random.RandomState(np.frombuffer(hashlib.sha256(name.encode()).digest(), "<u4"))


def my_houses(student: str, count: int) -> Houses:
    """A sample of the house sales, drawn from a name or student id.

    Parameters
    ----------
    student : str
    count : int
        How many sales to draw.

    Returns
    -------
    Houses
        With the same columns as `linreg.datasets.load_houses`.

    Examples
    --------
    >>> my_houses("Ada", 50).features.shape
    (50, 4)
    """
    houses = _all_houses()
    rows = my_rng(student).choice(len(houses), count, replace=False)
    return Houses({name: column[rows] for name, column in houses.columns.items()})


def pack(content: bytes) -> str:
    """Any bytes as one line of text that no editor will alter."""
    return base64.b64encode(zlib.compress(content, 9)).decode()


def unpack(packed: str) -> bytes:
    """The inverse of `pack`."""
    try:
        return zlib.decompress(base64.b64decode(packed))
    except (ValueError, zlib.error):
        raise ValueError("The data's cell has been altered. Copy it from the handout.") from None


def write_file(name: str, packed: str) -> None:
    """Put a data file in the working folder. Another file of that name is kept, under a new one."""
    path, content = Path(name), unpack(packed)
    if path.exists() and (earlier := path.read_bytes()) != content:
        kept = path.with_stem(f"{path.stem}-yours-{hashlib.sha256(earlier).hexdigest()[:8]}")
        path.replace(kept)
        print(f"You had a different {name} here. It is now called {kept}.")
    if not path.exists():
        path.write_bytes(content)
    print(f"{name} is ready.")
