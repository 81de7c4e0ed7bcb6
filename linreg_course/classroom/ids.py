"""When two spellings of an id or a name mean the same student."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from linreg_course.personal import exact_id


def loose_id(text: str) -> str:
    """An id as it may be after a spreadsheet has taken it for a number.

    >>> loose_id("00123"), loose_id("123.0"), loose_id("0A7")
    ('123', '123', '0a7')
    """
    text = exact_id(text)
    number = re.fullmatch(r"0*(\d+?)(?:[.,]0+)?", text)
    return number[1] if number else text


def same_kind(first: str, second: str) -> bool:
    """Whether two ids could come from one list: their letters and digits alternate alike.

    >>> same_kind("s123", "t4567"), same_kind("annlee", "00123")
    (True, False)
    """
    shapes = (re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", text)) for text in (first, second))
    return len(set(shapes)) == 1


def name_words(name: str) -> list[str]:
    """The words of a name, without case or accents."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def name_forms(name: str) -> set[str]:
    """A name run together without accents, starting from each of its words in turn.

    >>> sorted(name_forms("Núñez, José"))
    ['josenunez', 'nunezjose']
    """
    words = name_words(name)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def may_be_one(first: str, second: str) -> bool:
    """Whether two names have a word in common, even if one is run together, as Canvas's are."""
    one, other = name_words(first), name_words(second)
    pairs = ((one, "".join(other)), (other, "".join(one)))
    return not (one and other) or any(word in name for words, name in pairs for word in words)


def few(ids: Sequence[str], most: int = 5) -> str:
    """The first of some ids, for a message.

    >>> few(["a", "b", "c"], most=2)
    'a, b and 1 more'
    """
    return ", ".join(ids[:most]) + f" and {len(ids) - most} more" * (len(ids) > most)


class IdIndex[T]:
    """Looks things up by id. Lost leading zeros are forgiven where no id matches exactly."""

    def __init__(self, pairs: Iterable[tuple[str, T]]) -> None:
        self._exact: dict[str, set[T]] = defaultdict(set)
        self._loose: dict[str, set[T]] = defaultdict(set)
        for text, owner in pairs:
            if text:
                self._exact[exact_id(text)].add(owner)
                self._loose[loose_id(text)].add(owner)

    def owners(self, text: str) -> set[T]:
        return set(self._exact.get(exact_id(text)) or self._loose.get(loose_id(text)) or ())
