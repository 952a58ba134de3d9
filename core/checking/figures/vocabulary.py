"""The classes of English words that decide whether two descriptions name the same thing."""

import re

from core.evidence.terms import terms


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _stems(words: str) -> frozenset[str]:
    return frozenset(terms(words))


# Words that tell, hedge or connect. Either side may have them without changing what is measured.
FILLER = _stems("""
report record post book show shown state say said note disclose list recognise recognize log register
deliver achieve see saw seen give gave given put came come stood stand sat sit reach hit landed finish close
total amount equal run ran remain stay carry hold held make made bring brought take took taken get got go
went gone move incur generate produce contribute account represent comprise constitute include figure number
value worth level line item sum aggregate overall combined together consolidated whole company group firm
business corporation inc corp plc ltd segment division unit category management year annual fiscal financial
period full quarter month date time end according per filing statement sheet table data document source
result compared comparison versus vs against over under up down out about around almost just still also now
again already then meanwhile however though although but yet thus while whereas during through across within
between since until after ago earlier later same latest recent further well balance related associated
attributable one both each itself own not no less plus add turning looking regarding terms like contrast
stake case whose led drove driven entire increase decrease rose rise risen grew grow grown fell fall fallen
decline drop climb jump slip higher lower more shrank edged back here today last next indeed instead
moreover furthermore likewise when once weigh clock work tallied peg place find found indicate reveal
confirm suggest cite quote flag present appear announce publish print estimate measure calculate reflect
claim call tell told know disclosure footnote basis mark point stack wrap round boast enjoy suffer
experience keep kept leave left become became set settle arrive translate pull rake mere some something
respective entity organization organisation issuer registrant filer span course
trend began begun alone throughout oppose
most analyst investor reader highlight swing swung timeframe window
previous prior preceding derive
""")
# These count only as spelled: "currently" is a filler, and "current" is not.
FILLER_WORDS = _words("""
started starting opened changed changing
actually additionally annually approximately based currently eventually exactly finally followed following
fully importantly judging markedly merely modestly nearly notably only precisely previously quarterly
respectively roughly sharply significantly similarly slightly specifically steadily strongly substantially
tally ultimately using yearly broadly essentially virtually largely relatively far much little barely flat
steady stable unchanged healthy robust impressive modest notable sizeable sizable gaap ifrs hefty
whopping slight steep reads read continued continues ranged netted shifted signalling signaling implying
inched ticked nudged drifted trended equated rang shot crept wound sprang struck off split excludes
underwent accelerated accelerating peaking peaked bottoming bottomed
""")
# In a table's label nearly every word is there to tell it from another.
LABEL_FILLER = _words("""
total totals subtotal consolidated balance amount amounts value values end ending ended year years period
company group segment less plus add related attributable sum aggregate overall fiscal number figure carrying
reported data category item per annual gaap measure inc corp corporation plc ltd
""")

# These share a stem with a filler.
NOUNS = _words("""
land notes state states bookings holdings finished closing accounting general united units improvements claims
calls points works
""")

# Words that make a different measure of the one beside them: "deferred revenue" is not revenue.
QUALIFIERS = _stems(
    """cost deferred accumulated other gross current noncurrent non before share comprehensive noncontrolling
    discontinued unearned accrued prepaid restricted change growth margin rate ratio average median beginning
    opening payable receivable allowance amortization depreciation impairment proceeds repayment interest tax
    operating investing financing short long free basic diluted capita maximum minimum unrealized unrecognized
    domestic foreign international excluding percent percentage backlog declared"""
)

# Measures so general that one alone identifies no line of a table, grouped by what they cannot also be.
_FAMILIES = {
    "revenue": _stems("revenue sales turnover"),
    "cost": _stems("cost expense expenditure spending spend spent charge outlay"),
    "profit": _stems("income profit earnings earned loss lost ebitda ebit"),
    "asset": _stems("asset"),
    "liability": _stems("liability debt"),
}
FAMILY = {stem: family for family, stems in _FAMILIES.items() for stem in stems}
GENERAL = frozenset(FAMILY) | _stems("net cash flow equity activities price payment")
MEASURES = frozenset(FAMILY) | _stems(
    """payment proceeds authorization allowance amortization depreciation impairment gain interest tax fee
    commitment guarantee reserve provision dividend refund borrowings margin rate price backlog compensation
    benefit obligation purchase repurchase repayment"""
)

OTHER_PARTIES = _stems("industry competitor rival peer subsidiary affiliate parent")

# Nouns that say only what kind of thing a name is: "aerospace customers", "the Chinese operations".
CLASSIFIERS = _words("""
customers clients operations market markets region regions sector arm franchise vertical geography contracts
offerings portfolio base position bill burden load pile deficit contribution holdings mark performance
""")

# Spellings of one word, for which the glossary's whole phrases are too coarse.
_SAME = (
    "income profit earnings earned loss lost",
    "revenue sales turnover",
    "expense cost spending spend spent expenditure charge outlay",
    "beginning opening start",
    "amortization amortisation",
    "capitalized capitalised",
    "unrecognized unrecognised",
    "unrealized unrealised",
    "license licence",
    "maximum max highest high",
    "minimum min lowest low",
    "average avg mean typical",
    "global worldwide world",
    "employees staff workers workforce headcount employ",
    "population inhabitants residents",
    "foreign overseas",
    "europe european",
    "asia asian",
    "africa african",
    "america americas american",
    "china chinese",
    "japan japanese",
    "germany german",
    "france french",
    "india indian",
    "canada canadian",
    "mexico mexican",
    "italy italian",
    "spain spanish",
    "netherlands dutch",
    "switzerland swiss",
    "sweden swedish",
    "norway norwegian",
    "ireland irish",
    "brazil brazilian",
    "uk british britain",
    *(
        f"{land} {land}n"
        for land in ("australia", "austria", "indonesia", "korea", "malaysia", "romania", "russia")
    ),
    "payment paid pay",
    "acquire acquisition buy bought purchase",
    "issue issuance",
    "redeem redemption",
    "repayment repay repaid",
    "temperature temp",
    "precipitation rainfall rain",
)
SAME = {stem: terms(group)[0] for group in _SAME for stem in terms(group)}

RISE = re.compile(
    r"increas\w+|ris(?:e|es|en|ing)|rose|gr[eo]w(?:s|n|ing|th)?|climb\w*|jump\w*|surg(?:e|es|ed|ing)|soar\w*"
    r"|expan(?:d\w*|sion)|advanced|gain(?:ed|ing)|up(?! against)|upwards?(?! of)"
    r"|uptick|higher|more|above|larger|bigger|greater|stronger|better|beat|leap|upturn|pick-?up"
    r"|widen\w*"
    r"|swell\w+"
    r"|rais(?:ed|ing)|lift(?:ed|ing)|boost\w*|rebound\w*|improv(?:e|ed|es|ing|ement)|exceed\w*|ahead"
    r"|topp(?:ed|ing)|surpass\w*|outpac\w+|outstrip\w*|balloon\w+|lea(?:pt|ped)"
    r"|spik(?:ed|ing)|(?:sky)?rocket(?:ed|ing)"
    r"|strengthen\w+|recovered(?= (?:to|by)\b)|accelerat(?:ed|ing)(?= (?:to|from))"
    r"|mushroom\w+|escalat\w+|appreciat(?:ed|ing)|rall(?:ied|ying)|bounced|vaulted|firmed|multiplied|snowball\w+"
    r"|exploded|outperform\w+|outgrew|heightened|bolstered|hiked"
    r"|doubled|tripled|trebled|quadrupled|quintupled"
)
FALL = re.compile(
    r"decreas\w+|f[ae]ll(?:s|en|ing)?|declin\w+|drop\w*|down|downwards?|lower(?:ed)?|less|fewer|below|smaller"
    r"|weaker|worse|shortfall|downturn|pullback|off(?= (?:by )?(?:about |nearly |roughly )?$)"
    r"|slip\w*|slid\w*"
    r"|shr[aiu]nk\w*|contract(?:ed|ion)|dip(?:s|ped)?|plung\w+|plummet\w*|tumbl\w+|s[au]nk|slump\w*"
    r"|eas(?:ed|ing)"
    r"|reduc(?:ed|tion|ing)|cut|trimmed|narrow(?:ed|ing)|retreat\w*|weaken\w+"
    r"|collaps\w+|lagg(?:ed|ing)|dwindl\w+"
    r"|diminish\w+|deteriorat\w+|worsen\w+|tanked|crashed|soften\w+|erod\w+|sagged|dived"
    r"|crater\w+|nosediv\w+|dove|waned|ebbed|subsided|cooled|compress(?:ed|ion)|faded|pared|curtailed|withered"
    r"|shrivel\w+|evaporated|tapered|slumped|faltered|underperform\w+|lessened|slimmed|thinned|skidded"
    r"|slow(?:ed|ing)|decelerat\w+|moderated|slash\w+|reced\w+|halved|trail(?:ed|s)"
)

# Openings that link a sentence to the one before. "In retail," narrows the claim, and is not among them.
LEAD_IN = re.compile(
    r"(?:(?:In|On|For|At|By|As|To|With|From|Taken at|Put(?:ting)?) (?:[a-z]+ ){0,4}"
    r"(?:summary|summari[sz]e|short|brief|conclusion|conclude|addition|particular|fact|essence|turn|context"
    r"|example|instance|reference|perspective|hand|(?:up|down)side"
    r"|(?:positive|negative|plus|flip|bright) side"
    r"|note|detail|meantime|glance|surface|face value|words|recap|illustrate|clear|mind|reminder|backdrop)"
    r"|(?!(?:Ex|In)cluding|Adjusting)[A-Z][a-z]+ing (?:(?:this|that|it) [a-z]+|deeper|closer|further|out|in)"
    r"|(?:Even|More|Most|Less) (?:so|[a-z]+ly)|[A-Z][a-z]+(?:ing|ed|al|ous|nt|ive|ab|ate)ly"
    r"|Conversely|Nevertheless|Nonetheless|Elsewhere|Therefore|Hence),"
)

_ENGLISH = re.compile(r"\b(?:the|of|and|was|were|is|are|to|for|from|with|by|at|its|had|has)\b", re.IGNORECASE)
_FOREIGN = re.compile(
    r"\b(?:der|die|das|und|im|von|auf|betrug\w*|les?|la|des|du|est|une?|el|los|las|del|fue\w*|il|di|nel"
    r"|che|het"
    r"|een|van|och|foi|em|de|en|jahr|milli(?:onen|arden?|ards?|ones|oni)|mill[oó]nes|milh\w+|miljo\w+|mrd"
    r"|prozent)\b",
    re.IGNORECASE,
)
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00aa-\u024f]")


def in_another_language(text: str) -> bool:
    if not text.isascii() and len(_OTHER_SCRIPT.findall(text)) * 2 > len(re.findall("[a-zA-Z]", text)):
        return True
    foreign = [word for word in _FOREIGN.findall(text) if word.islower() or len(word) > 5]
    telling = len(foreign) > 1 or any(len(word) > 5 for word in foreign)
    return telling and len(foreign) > len(_ENGLISH.findall(text))
