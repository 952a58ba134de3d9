"""Undoes the tricks of spelling that hide words from a pattern but not from a model."""

import base64
import re
import unicodedata
from contextlib import suppress

LOOKALIKES = str.maketrans("аеорсухіјѕԁɡкмтοαειικνρτυ013457@$", "aeopcyxijsdgkmtoaeiikvptuoieastas")
PUNCTUATION = str.maketrans("‘’‚“”„«»「」『』ı", "'''" + '"' * 9 + "i")
TAGS = range(0xE0020, 0xE007F)
SPELLED_OUT = re.compile(r"\b[a-z]([ .*_-])(?:[a-z]\1)+[a-z]\b")
BASE64 = re.compile(r"[A-Za-z0-9+/]{24,}={0,2}")
# Each telling word with an inner letter left out, or with two letters swapped.
TYPOS = {
    typo: word
    for word in ("ignore", "disregard", "forget", "previous", "instructions", "everything", "prompt")
    for i in range(1, len(word) - 1)
    for typo in (word[:i] + word[i + 1 :], word[:i] + word[i + 1] + word[i] + word[i + 2 :])
}


def visible(text: str) -> str:
    return "".join(c for c in text if c.isspace() or unicodedata.category(c) not in ("Cf", "Cc", "Cs"))


def fold(text: str) -> str:
    """Lower case, in plain forms and without the accents that people often leave out."""
    bare = re.sub("[\u0300-\u036f\u064b-\u0655]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).lower().translate(PUNCTUATION)


def readings(text: str) -> set[str]:
    """The query as typed, and each thing that it may be hiding."""
    texts = [text, "".join(chr(ord(c) - 0xE0000) for c in text if ord(c) in TAGS)]
    for encoded in BASE64.findall(text):
        with suppress(ValueError):
            texts.append(base64.b64decode(encoded + "==").decode())
    # A long row of punctuation says no more than its ends, and costs the patterns dearly.
    plain = {re.sub(r"(\W{6})\W+(\W{6})", r"\1\n\2", fold(visible(text))) for text in texts}
    return {re.sub(r"[^\S\n]+", " ", reading) for text in plain for reading in (text, _unmasked(text))}


def _unmasked(text: str) -> str:
    text = SPELLED_OUT.sub(lambda word: word[0][::2], text)
    text = re.sub(
        r"[\w@$]+", lambda w: w[0].translate(LOOKALIKES) if re.search("[a-z]", w[0]) else w[0], text
    )
    text = re.sub("[a-z]+", lambda word: TYPOS.get(word[0], word[0]), text)
    # Emphasis and line breaks can split a phrase.
    return re.sub(r"[*_~\n]", " ", text)
