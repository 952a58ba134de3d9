"""Characters of the Symbol font, which files keep in the private-use area: its minus must stay a minus."""

import re

_PRIVATE = re.compile("[\uf020-\uf0ff]")
_SAME_AS_ASCII = " !#%&()+,./0123456789:;<=>?[]_"
_SYMBOLS = {ord(sign): sign for sign in _SAME_AS_ASCII} | {
    0x2D: "−",
    0x44: "Δ",
    0x6D: "µ",
    0x7E: "~",
    0xA0: "€",
    0xA3: "≤",
    0xB0: "°",
    0xB1: "±",
    0xB3: "≥",
    0xB4: "×",
    0xBB: "≈",
    0xD2: "®",
    0xD4: "™",
    0xE2: "®",
    0xE4: "™",
    0xBE: "—",
}


def symbol(code: int) -> str:
    """What the Symbol font shows for a code. Any other sign is taken for a bullet."""
    return _SYMBOLS.get(code & 0xFF, "•")


def from_symbol_font(text: str) -> str:
    return _PRIVATE.sub(lambda found: symbol(ord(found[0])), text)
