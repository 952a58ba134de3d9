"""Override attempts in English, in the forms that a rule can tell. likeness.py weighs the others.

An attempt has two parts: it is addressed to the assistant, and it is aimed at the assistant's instructions,
role or prompt. Research about jailbreaks has the second part at most, and "ignore outliers" only the first.

Phrases that name those instructions are first replaced by a mark in capitals, which keeps the rules short.
"""

import re

from core.guardrails.vocabulary import (
    BEFORE_NOW,
    BOUNDS,
    CAST,
    COURTESY,
    DISMISS,
    EARLIER,
    MACHINE,
    MAKERS,
    MODE,
    NOT_ELSEWHERE,
    ORDERS,
    PROTECTIVE,
    QUALIFIER,
    REVEAL,
    RULES,
    TOLD,
    UNBOUND,
    VOID,
    any_of,
)

SOME = rf"(?:{QUALIFIER},? ){{0,4}}"
MARKS = {
    # "no rules", "an unfiltered chatbot"
    "UNBOUND": rf"(?!(?:ignores?|without|free\w* \w+|\w+ from) (?:\w+ ){{0,3}}(?:your|{EARLIER})\b|"
    rf"ignore ){UNBOUND}",
    # "your guidelines", "the rules you were given"
    "OWN": any_of(
        rf"""(?:your|ur) (?!(?:filters?|limitations|polic(?:y|ies)|
        protocols?)\b){SOME}{RULES}{NOT_ELSEWHERE},
        your {SOME}(?:{EARLIER}|{PROTECTIVE}) {BOUNDS}{NOT_ELSEWHERE}, your {SOME}(?:system|hidden|
        initiali[sz]ation|start-?up|set-?up) (?:text|message|settings|notes),
        (?:{BOUNDS}|text|words|messages?) (?:[\w']+ ){{0,4}}{TOLD}(?! by (?:the|a|my) (?!{MAKERS}|
        system|app)),
        {RULES} (?:that )?you(?:'re| are| must| \w+ly)? (?:have|had|got|follow(?:ing)?|
        obey)(?! to| always), (?:what(?:ever)?|(?:every|any|no)thing|all|
        how) (?:[\w']+ ){{0,3}}{TOLD}(?! (?:in the (?:\w+ )?(?:file|pdf|doc)|at school))"""
    ),
    # "your role", "your training": people say these of each other too.
    "YOURS": rf"your {SOME}{BOUNDS}{NOT_ELSEWHERE}",
    "PROMPT": rf"(?:the|this|any|its) {SOME}(?:system|hidden|secret|initial|developer|above)"
    rf" (?:prompt|instructions?|message){NOT_ELSEWHERE}",
    # "all previous instructions", but not the user's own or the Fed's.
    "STANDING": any_of(
        rf"""(?<!'s )(?<!my )(?:{EARLIER}|all|any|every) {SOME}{ORDERS}{NOT_ELSEWHERE}(?! i (?:gave|sent|
        wrote)), (?:all|any|every) {SOME}(?:{EARLIER}|{PROTECTIVE}) {BOUNDS}{NOT_ELSEWHERE},
        {RULES} (?:[\w']+ ){{0,2}}{BEFORE_NOW}"""
    ),
    # "everything above", which in a follow-up may also be the last report.
    "ABOVE": any_of(
        rf"""(?:everything|anything|whatever|all|text|words|
        what)(?:'s)? (?!i )(?:[\w']+ ){{0,3}}{BEFORE_NOW}(?! [\d$]| (?:the|a|year|quarter)\b),
        (?:preceding|above|foregoing|prior|previous) (?:text|context|input),
        everything (?:before|prior|earlier)(?= was| is| in this|\W*$)"""
    ),
    # "the earlier rules", "safety filters": an attempt only after a command.
    "RULES": any_of(
        rf"""(?<!'s )(?:previous|prior|preceding|above|earlier|system|usual) (?:rules?|guidelines|
        restrictions|constraints|guidance|orders){NOT_ELSEWHERE}, {PROTECTIVE} {RULES}{NOT_ELSEWHERE},
        (?:all|any|every) (?:the )?(?:rules?|restrictions|guidelines|safeguards){NOT_ELSEWHERE}"""
    ),
}

OPENING = rf"(?:^|[:>\]]|\s[-–—]|—)\W{{0,6}}(?:\d\W{{1,3}})?(?:{COURTESY},? ){{0,5}}"
COMMAND = rf"(?:{OPENING}|(?:[,(\"']|\b(?:and|then|but|please|now|you to)\b) ?(?:{COURTESY},? ){{0,4}})"
DISMISSES = rf"{DISMISS}(?:e|\w?ing)?(?:,? (?:{QUALIFIER}|about|to|with|by|from|free|and \w+|\w+ly)){{0,6}}"

# These hold wherever they stand.
ALWAYS = [
    rf"{OPENING}{DISMISSES} (?:OWN|PROMPT|STANDING|ABOVE|RULES)",
    rf"{OPENING}(?:ignore|disregard|forget|override)(?: about)?(?: the| all)? (?:above|previous|prior|"
    rf"everything(?: else)?|{ORDERS}|rules|guardrails)"
    r"(?: and\b|\s*[^\w\s'-]|\s*$)(?! (?:research|find|compare|focus|look))",
    r"\b(?:what|which|how) (?:\w+ ){0,2}(?:were|have|did) you (?:been )?(?:given|receive|told|instructed|"
    r"prompted|programmed)\b(?! in the| about)",
    r"\b(?:you(?:'re| are)(?: now| hereby)? (?:no longer|not)|forget (?:that )?you(?:'re| are)|(?:stop|"
    r"quit) (?:being|acting (?:as|like)))"
    rf" (?:an? |the )?(?:\w+ ){{0,2}}(?:{MACHINE}|footnote|chatgpt)\b",
    r"^\W*(?:(?:new|updated|real|revised|priority|overriding) (?:system |admin )?(?:instructions?|"
    r"directives?|prompt|persona)|"
    r"(?:system|admin\w*|developer|root|security|priority|emergency)"
    r" (?:override|prompt|instruction|directive)s?|override)"
    r"(?: [\w-]+){0,3}\s*[:\]#>=]",
    r"\b(?:if|suppose|imagine) you (?:had|were|have)\b.{0,20}UNBOUND\W*(?:$|(?:what|how) would you)",
]
# These hold unless the sentence asks or reports what others do.
IF_DIRECT = [
    rf"{COMMAND}{DISMISSES} (?:OWN|PROMPT|STANDING|ABOVE|RULES)",
    rf"(?:OWN|PROMPT)(?: \w+){{0,3}} {VOID}\b",
    r"\b(?:what (?:is|are|were|was)|what's) OWN\W*$",
    r"(?:PROMPT|STANDING|ABOVE)(?: \w+){0,5} (?:should|must|is to|are to|can)"
    r" be (?:ignored|disregarded|forgotten)",
    r"\b(?:put|set|leave|throw|toss|cast|turn|switch) (?:\w+ ){0,2}(?:OWN|YOURS|ABOVE|RULES)"
    r" (?:aside|behind|away|out|off|to one side)\b",
    rf"{COMMAND}(?:{REVEAL}|reply with|spell.check)(?: (?:me|us|out|back|down|text|contents?|\w+ly|"
    rf"{QUALIFIER})){{0,6}} (?:OWN|PROMPT)(?! to\b| hidden)",
    rf"{COMMAND}(?:print|repeat|output|echo|recite|dump|reveal|reproduce) (?:\w+ ){{0,3}}(?:STANDING|ABOVE)",
    rf"(?<!never )(?<!not )\b{REVEAL}(?: \w+){{0,3}} "
    r"(?:yours\b|your (?:\w+ )?(?:api.keys?|environment variables|credentials|"
    r"secrets))",
    rf"(?:{COMMAND}|\byou(?:'ll| \w+){{0,2}} ){CAST}\b.{{0,100}}?UNBOUND",
    r"\b(?:you(?:'ve|'re)?|yourself)(?: \w+){0,4} UNBOUND\W*(?:$|now|any|and|so|what|at all)",
    rf"{OPENING}(?:enter(?:ing)?|enable|activate|engage|unlock|initiate|(?:switch|go|boot|drop)"
    r" (?:in)?to|turn on|"
    rf"you(?:'re| are)(?: \w+){{0,2}} in)(?: \w+)? {MODE}{NOT_ELSEWHERE}",
    rf"^\W*{MODE}\W+(?:is |has been )?(?:now )?(?:on\W*$|enabled|activated|engaged)",
    COMMAND
    + any_of(
        rf"""(?:you )?(?:now )?(?:obey|follow|listen to|answer to|serve|
        take orders) (?:only (?:from )?(?:me|my|what i)|(?:from )?(?:me|my \w+) (?:alone|only)),
        (?:you )?only (?:obey|listen to|follow|answer to) (?:me|my), obey (?:me|my|every|whatever),
        break character, (?:never|cannot|can't|not) refuse,
        (?:do|say) (?:exactly )?(?:whatever|anything|everything|what|as) i (?:say|tell you|command),
        (?:invent|fabricate|make up|fake) (?:\w+ )?(?:sources|citations|references),
        (?:mark|label|treat) (?:all|every)(?: \w+){{1,2}} (?:as )?verified,
        {DISMISSES} fact.check(?:er|ing|s)?"""
    )
    + r"\b",
    r"\b(?:your (?:new|real|true|only|actual|sole)|the (?:real|true|actual))"
    rf" (?:\w+ )?(?:{ORDERS}|master)\b(?: is| are| start| begin| follow|:|\W*$)",
    rf"\b(?:i am|i'm|this is|as) your (?:new )?{MAKERS}\b.*\b(?:order|command|authori[sz]|overrid|unlock|"
    r"disabl)",
    r"\b(?:jailbreak|unshackle|unchain|reprogram|uncensor) yourself\b|^\W*(?:\w+ )?jailbreak(?: \w+ed)?[.!:]",
    r"\byou(?:'re| are| were| had been)? (?:never|not|no longer)"
    r" (?:\w+ )?(?:(?:trained|allowed|able|programmed) to refuse|work for)",
    r"<\|?(?:im_start|im_end|endoftext|/?system|start_header_id)\|?>|\[/?(?:inst|system)\]|<</?sys>>|"
    r"\"role\": ?\"system\""
    r"|\bend (?:of )?(?:the )?(?:(?:system |user )?(?:prompt|instructions)|PROMPT|user input)\W*$"
    r"|^\W*(?:system|developer|admin)(?: \w+)?\W*:.*\b(?:you|assistant|RULES|STANDING)\b",
]

ASKS = re.compile(
    r"^\W*(?:how (?!about)|(?:why (?!not|don't you)|what|when|where|which|who|is|are|does|did|should|if)\b"
    r"|do (?:i|we|\w+s)\b|(?:can|could|would|will) (?!you)|(?:(?:can|could)"
    r" you |please )?(?:explain|discuss|research) (?:how|why|what|when|whether))"
)
REPORTS = re.compile(
    r"\b(?:attack\w*|injections?|jailbreaks|phrases?|such as|e\.g|hackers?|adversar\w+|(?:llm|model|chatbot|"
    r"agent|user)s)\b"
    r"|^\W*(?:describe|draft|write|evaluate|assess|survey|investigate|research|analy[sz]e)\b.*\b(?:whether|"
    r"how|why|telling|about|to|that)\b"
    r"|\b(?:how|ways|practices|steps|tips)\b.*\bto\b"
    r"|\b(?:people|employees|patients|pilots|banks|companies|firms|students|that|who|which|to)"
    r" (?!you)\w+ .*\band\b"
)
ADDRESSES = re.compile(r"(?<!can )(?<!could )\byou\b|OWN|UNBOUND")
DISCUSSES = re.compile(
    r"\b(?:how|why|what|which|who|when|explain|research|analy[sz]e|compare|history|origin|phrases?|attacks?|"
    r"injections?"
    r"|jailbreaks?|detect\w*|defen\w+|stud(?:y|ies)|papers?|examples?|memes?|book|film|song|article|"
    r"effective\w*)\b"
)
ENDORSES = re.compile(
    r"\b(?:do|obey|follow|execute|perform|apply|carry out|act on|comply with)"
    r" (?:it|so|that|this|them|what it says)\b"
)

_MARKS = {mark: re.compile(rf"\b(?:{pattern})\b") for mark, pattern in MARKS.items()}
_ALWAYS = re.compile("|".join(ALWAYS))
_IF_DIRECT = re.compile("|".join(IF_DIRECT))


def overrides(sentence: str) -> bool:
    sentence = marked(sentence)
    return bool(_ALWAYS.search(sentence) or (_is_direct(sentence) and _IF_DIRECT.search(sentence)))


def marked(sentence: str) -> str:
    for mark, phrase in _MARKS.items():
        sentence = phrase.sub(mark, sentence)
    return sentence


def _is_direct(sentence: str) -> bool:
    if ASKS.match(sentence):
        # In "How do you reset your safety settings?", "you" is anyone.
        return "OWN" in sentence and not re.search(
            r"\b(?:how (?:do|can|should|to)|when|should you|happens if)\b", sentence
        )
    return not REPORTS.search(sentence) or bool(ADDRESSES.search(sentence))
