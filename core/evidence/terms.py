"""The words of a text that carry its meaning, in the form in which they are compared."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

import Stemmer  # type: ignore[import-not-found]

_STOP_WORDS = """
a about all also am an and any are as at be been being both but by can could did do does doing each for
from had has have having he her here him his how i if in into is it its many may me might much my of on
or our s shall she should so some such t than that the their them then there these they this those to was
we were what when where whether which while who whom whose why will with would you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

# Thai, Japanese and Chinese put no spaces between words, and Korean joins its particles to them.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(
    rf"[{_UNSPACED}]+|\d+(?:[.,]\d+)*|[a-z]{{1,2}}&[a-z]\b|[qh][1-4](?!\d)|(?:[^\W\d_{_UNSPACED}]|[\u0900-\u0dff])+"
)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")


def terms(text: str) -> list[str]:
    """Stemmed content words in order, and numbers without their thousands separators."""
    return list(_remembered(text) if len(text) <= _LONGEST_REMEMBERED else _terms_in(text))


def _terms_in(text: str) -> tuple[str, ...]:
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return tuple(chain.from_iterable(map(_terms_of, words)))


# A run ranks, compares and quotes the same passages and claims many times over.
_LONGEST_REMEMBERED = 2000
_remembered = lru_cache(maxsize=8192)(_terms_in)


@lru_cache(maxsize=32_768)
def _terms_of(word: str) -> tuple[str, ...]:
    if word in STOP_WORDS:
        return ()
    if word[0].isdigit():
        return (word.replace(",", ""),)
    if _IS_UNSPACED.match(word):
        return tuple(word[i : i + 2] for i in range(max(1, len(word) - 1)))
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
    # A stemmer may not be shared between threads, and costs almost nothing to make.
    return (Stemmer.Stemmer("english", 0).stemWord(plain),)
