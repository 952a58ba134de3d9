"""Decides whether a claim's subject is a table's row and column.

Both directions count: the claim must name the line, and the line must account for the claim's words.
"""

import re

from core.checking.figures.facts import Line
from core.checking.figures.subjects import (
    COST_OF_SALES,
    Fit,
    Subject,
    adds_net,
    among,
    another_item,
    drops_the_segment,
    families,
    neighbours,
    outside,
    splits_a_list,
)
from core.checking.figures.vocabulary import CLASSIFIERS, FAMILY, OTHER_PARTIES, QUALIFIERS
from core.checking.figures.words import Word, Words, keys, telling, words

_CHANGES = ("chang", "increas", "decreas")
_RECEIPTS = keys(words("funding, grants, proceeds, income, refunds, subsidies"))
_ALLOCATED = frozenset(word.concept for word in words("stock-based compensation, D&A"))


def row_fit(subject: Subject, line: Line) -> Fit | None:
    return max(filter(None, (_fit(subject, line, label) for label in line.labels)), default=None)


def _fit(subject: Subject, line: Line, label: Words) -> Fit | None:
    if not (_names(subject, label, required=True) and _names(subject, line.column, line.rival_columns)):
        return None
    named = telling(label + line.column)
    found, dropped = among(named, subject.said), outside(named, subject.said)
    own = keys(*line.labels, line.column, line.section)
    covered = among(subject.own, own)
    strays = outside(subject.own, own | line.around | line.setting.entity)
    if found and not dropped:
        strays = tuple(word for word in strays if word.general or not word.among(line.whole))
    if found:
        strays = tuple(
            word for word in strays if not _is_idle(word, subject, line, own if not dropped else None)
        )
    if "net" in own:
        strays = tuple(word for word in strays if not _is_netted_off(word, subject))
    if adds_net(subject, own | line.around | line.setting.captioned):
        return None
    if another_item(subject.own, named + line.section):
        return None
    if line.setting.segment and drops_the_segment(
        subject, line.setting.segment, outside(subject.own, line.setting.entity)
    ):
        return None
    if _is_an_allocation(subject, line, named) or _is_a_tax_effect(subject, line, named):
        return None
    if _other_family(subject, line, named) or any(_changes_meaning(word, subject, line) for word in strays):
        return None
    unknown = outside(strays, line.setting.context)
    if unknown and (dropped or not found or not _can_ignore(unknown, subject, line)):
        return None
    if not found and not _is_titled(subject, line):
        return None
    # Words that count for nothing else still tell "Total current" from "Current".
    idle = {word.text.lower() for word in subject.words if word.filler or word.stem == "net"}
    literal = sum(word.text.lower() in idle for word in label)
    if not (covered or literal or among(strays, line.setting.captioned)):
        return None
    borrowed = len(outside(found, keys(subject.words))) * (-1 if subject.elliptical else 1)
    # The section says that its rows are changes in what they name, or parts of one expense.
    of_another = any(word.stem in _CHANGES for word in outside(line.section, subject.said))
    of_another = of_another or bool(_ALLOCATED & keys(line.section) - subject.said - keys(named))
    closeness = literal / 10 - len(dropped) - borrowed / 2 - of_another * 0.6 - (not telling(label)) / 4
    if " " in line.spelled and f" {line.spelled} " in f" {subject.spelled} ":
        closeness += line.spelled.count(" ") / 20
    if among(outside(subject.own, keys(named)), keys(line.section)):
        closeness -= len(outside(telling(line.section), subject.said)) / 100
    # "Cost of revenue" names its row, and not also the column "% of revenue".
    if telling(line.column) and not outside(telling(line.column), keys(label, line.section)):
        closeness -= 1
    asides = len(among(outside(subject.own, own), line.around))
    unlabelled = not label and line.setting.labelled_rows
    unsure = (
        dropped
        or borrowed > 0
        or of_another
        or unlabelled
        or not found
        or (
            outside(strays, line.setting.captioned | line.setting.titles)
            and any(not w.general for w in strays)
        )
    )
    return Fit(len(covered) + asides, closeness, not (unsure or any(not w.general for w in unknown)))


def _names(subject: Subject, label: Words, required: bool) -> bool:
    """Whether the subject names a label. It may shorten it: "warranty" for "Accrued warranty costs"."""
    named = telling(label)
    found = among(named, subject.said)
    if not found or not (required or among(named, keys(subject.own, subject.lead))):
        return not (required and named)
    dropped = outside(named, subject.said)
    if any(word.stem in ("dilut", "basic") for word in found):
        # Basic and diluted counts of shares are always averages.
        dropped = tuple(word for word in dropped if word.stem not in ("weight", "averag"))
    if len(found) > 1 and dropped and dropped[-1] is named[-1] and dropped[-1].stem == "cost":
        dropped = dropped[:-1]
    if "liability" in families(found):
        dropped = tuple(word for word in dropped if word.stem != "accru" or len(found) < 2)
    if found[0].stem == "accumul" and len(found) > 1 and found[1].stem == "depreci":
        dropped = tuple(word for word in dropped if word.key != "amort")
    elif required and splits_a_list(label, subject.said):
        return False
    specific = [word for word in dropped if not word.general and word.stem != "equival"]
    items = {word.concept for word in found if word.concept}
    halved = [w for w in dropped if w.concept in items and (w.joined or w in specific)]
    if any(word.stem in QUALIFIERS for word in dropped) or halved:
        return False
    # "Receivables" are not "Receivables sold", nor "R&D" "R&D credits".
    after = [word for word in neighbours(found[-1], named[named.index(found[-1]) :]) if word in specific]
    if all(word.concept for word in found) and any(not (word.joined or word.concept) for word in after):
        return False
    # "Securities" are not "Sales of securities".
    if all(word.joined or word.stem == "net" for word in found) and any(not word.joined for word in dropped):
        return False
    return not specific or not (all(word.general for word in found) or len(specific) > len(found) + 1)


def _is_idle(word: Word, subject: Subject, line: Line, named: frozenset[str] | None) -> bool:
    """Whether a stray word is only a manner of speaking. `named` is the line, if the claim names it all."""
    if word.among(line.setting.labelled):
        return False
    measured = subject.of_money or bool(families(subject.own))
    if word.text in CLASSIFIERS:
        return measured or not word.text.endswith("s")
    if named is not None and word.text in ("received", "sold"):
        earned = families(line.section + line.setting.caption) == {"revenue"}
        return earned or (word.text == "received" and bool(named & _RECEIPTS))
    if named is None or not subject.is_colour(word) or among(neighbours(word, subject.own), named):
        return False
    return any(other.measure for other in subject.own)


def _is_netted_off(word: Word, subject: Subject) -> bool:
    """ "Receivables, net of allowances" says no more than "Receivables, net"."""
    return word.joined and [other.stem for other in neighbours(word, subject.own) if not other.joined] == [
        "net"
    ]


def _is_titled(subject: Subject, line: Line) -> bool:
    """A row called "Total" is the total of what its section or caption names."""
    titled = keys(line.section, *line.labels) | line.setting.captioned | line.setting.entity
    return not outside(subject.own, titled) and _names(subject, line.section, required=False)


def _can_ignore(unknown: Words, subject: Subject, line: Line) -> bool:
    """A strange word may be a turn of phrase, but only if the claim names the measure besides."""
    nouns = [word for word in unknown if not re.search("(?:ed|ing|ly|est)$", word.text)]
    others = [word for word in subject.own if word not in unknown and not word.among(line.setting.entity)]
    names_measure = any(word.general or word.concept or not word.capitalised for word in others)
    gives_measure = any(word.general or word.concept for word in line.setting.caption)
    if all(word.general for word in nouns):
        return not nouns or names_measure or not gives_measure
    return len(unknown) < 3 and names_measure


def _other_family(subject: Subject, line: Line, named: Words) -> bool:
    """Product revenue is not the row "Product" under "Cost of sales"."""
    claimed = families(outside(subject.own, keys(named) | (line.around - keys(line.section))))
    if not claimed:
        return False
    section = families(line.section)
    if "cost" in section and "revenue" in claimed and "cost" not in families(subject.own):
        return True
    given = section | families(named) or _of_caption(line) or _families_in(line.whole)
    if given:
        return not claimed & given
    # A table of line items that nowhere speaks of revenue or profit gives neither.
    known = line.setting.labelled | line.setting.context
    return claimed <= {"revenue", "profit"} - _families_in(known) and any(key[0] == "=" for key in known)


def _of_caption(line: Line) -> set[str]:
    """An income statement lists costs too."""
    found = families(line.setting.caption)
    return found | {"cost"} if "profit" in found and "statement" in line.setting.captioned else found


def _families_in(known: frozenset[str]) -> set[str]:
    found = {FAMILY[key] for key in known if key in FAMILY}
    return found - {"revenue"} if COST_OF_SALES in known and "=revenue" not in known else found


def _is_an_allocation(subject: Subject, line: Line, named: Words) -> bool:
    """In a table of deferred tax or of stock compensation, the row "R&D" is not "R&D expense"."""
    if "cost" not in families(subject.own) - families(named) or not any(word.concept for word in named):
        return False
    spread = (_ALLOCATED & (keys(line.section) | line.whole | line.setting.captioned)) - keys(named)
    spread -= line.setting.labelled - line.whole - keys(line.section)
    balance = families(line.section) & {"asset", "liability"} and {"defer", "tax"} <= keys(line.section)
    return bool(spread - subject.said or (balance and "tax" not in subject.said))


def _is_a_tax_effect(subject: Subject, line: Line, named: Words) -> bool:
    """Among deferred tax assets, "Inventories" is not the line of the balance sheet."""
    if "tax" in subject.said or not named or not all(word.concept for word in named):
        return False
    return {"defer", "tax", "asset"} <= keys(line.section) and "liabil" not in keys(line.section)


def _changes_meaning(word: Word, subject: Subject, line: Line) -> bool:
    """Whether a word that the line lacks makes the claim one about something else."""
    setting = line.setting
    speaker = subject.is_name(word) and (word.owner or word is subject.words[0]) and not word.general
    if speaker and setting.entity and not word.among(setting.titles | setting.captioned):
        return True
    qualifies = word.stem in QUALIFIERS and word.stem not in FAMILY
    if word.among(setting.captioned):
        return qualifies and word.among(setting.labelled) and bool(telling(line.labels[0]))
    if word.general or (word.stem == "ratio" and len(subject.own) > 2):
        return False
    if qualifies or word.stem in OTHER_PARTIES or word.among(setting.labelled):
        return True
    if word.among(setting.titles) or (speaker and word.among(setting.context)):
        return False
    in_context = word.among(setting.context)
    return (subject.is_modifier(word) and not (in_context and _owned(word, subject))) or (
        subject.is_name(word) and not in_context
    )


def _owned(word: Word, subject: Subject) -> bool:
    """Whether it is part of a name that stands apart from the measure: "Harbor Tools' revenue"."""
    return all(other.capitalised and not other.general for other in (word, *neighbours(word, subject.own)))
