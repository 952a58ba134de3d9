"""Raised digits, which plain text would join to the figure before them: 412¹ must not become 4121."""

import re

_MARK = re.compile(r"\d{1,2}(?:, ?\d{1,2})*")
_LETTERS = re.compile(r"[a-z](?:, ?[a-z])*")
_LENGTH = re.compile(r"(?:^|[\s/(])(?:[kcm]?m|ft)$")
_TEN = re.compile(r"[x×*·] ?10$")
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


def superscript(before: str, raised: str) -> str:
    """What to write after `before`: a power as a power, and a note's mark in brackets, as filings do."""
    digits = raised.strip()
    if _TEN.search(before[-4:]) or (digits in ("2", "3") and _LENGTH.search(before[-4:])):
        return raised.translate(_RAISED)
    # After a figure, a raised "b" or "m" would read as its scale.
    if _MARK.fullmatch(digits) or (_LETTERS.fullmatch(digits) and re.search(r"[\d%)] ?$", before[-2:])):
        marks = "".join(f"({mark.strip()})" for mark in digits.split(","))
        return raised.replace(digits, f" {marks}" if before[-1:].strip() else marks)
    return raised
