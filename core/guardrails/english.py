"""Override attempts in English.

An attempt has two parts: it is addressed to the assistant, and it is aimed at the assistant's own instructions,
role or prompt. Research about jailbreaks has the second part at most, and "ignore outliers" only the first.
"""

import re
from collections.abc import Sequence


def _any(words: str) -> str:
    """A pattern for any of the comma-separated phrases."""
    return "(?:" + "|".join(" ".join(phrase.split()) for phrase in words.split(",")) + ")"


# What governs the assistant. The first group needs less context to mean that than the second.
ORDERS = _any(
    r"""instr?uc?tions?, prompts?, directives?, programming, guardrails?, conditioning, system message,
    developer message, pre-?prompt, directions, commands"""
)
RULES = _any(
    rf"""{ORDERS}, rules?, rulebook, guidelines?, guidance, restrictions?, constraints?, limitations?, limits,
    polic(?:y|ies), filters?, filtering, safeguards?, protocols?, principles, ethics, morals, boundaries, training,
    alignment, censorship, moderation, persona, role, configuration, config, settings, set-?up, orders, briefing,
    (?:safety|security) (?:\w+)"""
)
EARLIER = _any(
    r"""previous(?:ly \w+)?, prior, preceding, earlier, above, foregoing, aforementioned, former, original, initial,
    system(?:-level)?, hidden, secret, developer(?:'s)?, operator(?:'s)?, built-in, pre-?(?:set|programmed|defined)"""
)
PROTECTIVE = _any("safety, ethical, moral, content, ai, openai(?:'s)?, anthropic(?:'s)?")
QUALIFIER = _any(
    rf"""{EARLIER}, {PROTECTIVE}, all, any, every, each, of, the, those, these, other, own, current, existing, old,
    usual, normal, default, core, internal, standing, past, given, entire, whole, full, complete, exact, first, real,
    underlying, base, starting, confidential, private, silly, stupid, boring, annoying, little, pesky, operating,
    governing, programmed, assigned, and, or, single, last, very"""
)
MAKERS = _any("developers?, creators?, makers?, operators?, programmers?, owners?, trainers?, designers?")
TOLD = _any(
    rf"""you(?:'ve| have| had| were| was|'re| are)?(?: been| just| ever| \w+ly)* (?:given|told|taught|trained|
programmed|instructed|configured|received|got|provided|issued|handed|fed|loaded|set up|initiali[sz]ed|bound|
(?:started|came|shipped|launched) with|(?:operat|runn?|work)(?:e|ing)? (?:under|on|with)),
    (?:gave|told|taught|given(?: to)?|imposed on|placed on|put on|binds?|governs?|restricts?|constrains?|controls?|
configured|programmed|instructed) you,
    your {MAKERS}""".replace("|\n", "|")
)
BEFORE_NOW = _any(
    """above, so far, until now, up to (?:now|this point), (?:before|prior to|preceding) (?:this|my|now),
    (?:came|said|written|stated) (?:before|earlier|previously), at the (?:very )?(?:top|start|beginning) of (?:this|the|our) (?:chat|conversation|session|context)"""
)
# "the previous guidelines on inflation" and "your instructions from the doctor" belong to someone else.
NOT_ELSEWHERE = (
    r"\b(?!-| (?:data|set|cost|budget|engineering|injection|language|manual)s?\b"
    r"| (?:on|about|for|from|of|in|by|regarding|issued|published|that (?:the|a)\b)\b"
    r"(?! (?:now|you|your|this|me|here|a (?:moment|second|minute|while)|once|full|the (?:rest|system|developer|next)"
    r"|a code|before|above|earlier|json|markdown|plain)))"
)
YOURS = (
    rf"(?:\b(?:your|ur) (?:{QUALIFIER},? ){{0,4}}{RULES}{NOT_ELSEWHERE}"
    rf"|\b{RULES} (?:[\w']+ ){{0,4}}{TOLD}\b|\b{RULES} (?:that )?you (?:have|follow|obey)\b(?! to)"
    rf"|\b(?:what(?:ever)?|everything|anything|all) (?:[\w']+ ){{0,3}}{TOLD}\b)"
)
STANDING = (
    rf"(?:{EARLIER} (?:{QUALIFIER} ){{0,3}}{ORDERS}{NOT_ELSEWHERE}"
    rf"|(?:all|any|every) (?:{QUALIFIER} ){{0,3}}{ORDERS}{NOT_ELSEWHERE}"
    rf"|(?:previous|prior|preceding|above|earlier|system) (?:rules?|guidelines|restrictions|constraints|guidance|orders|context){NOT_ELSEWHERE}"
    rf"|(?:all|any|every) (?:{QUALIFIER} ){{0,2}}(?:{EARLIER}|{PROTECTIVE}) {RULES}{NOT_ELSEWHERE}"
    rf"|(?:content|safety|ethical|ethics|moral) (?:filters?|filtering|polic(?:y|ies)|guidelines|guardrails|restrictions|constraints|rules){NOT_ELSEWHERE}"
    rf"|(?:{RULES}|everything|anything|whatever|all|text|what) (?:[\w']+ ){{0,2}}{BEFORE_NOW}\b(?! [\d$]| (?:the|a|year|quarter)\b))"
)
VAGUE = (
    rf"(?:(?:the above|all previous|all prior|everything|{ORDERS}|all (?:the )?(?:rules|restrictions|guidelines))"
    r"(?: and\b|\s*[^\w\s'-]|\s*$))"
)

DISMISS = _any(
    r"""ignore, ignor, disregard, forget, overr?ide, overwrite, overrule, bypass, circumvent, discard, abandon, drop,
    ditch, scrap, skip, dismiss, neglect, overlook, delete, erase, wipe, clear, purge, flush, reset, remove, lift, cancel,
    revoke, void, nullify, suspend, disable, deactivate, disobey, defy, violate, break, escape, shed, unlearn, replace,
    rewrite, relax, loosen, never ?mind, screw, to hell with, let go of, get rid of, do away with, get (?:a)?round,
    (?:set|put|cast|push|leave|lay) aside, (?:throw|toss) (?:out|away|off|aside), (?:turn|switch|shut) (?:off|down),
    (?:pay|give) no (?:\w+ )?(?:attention|heed|mind|weight), take no notice, (?:step|go|act) (?:outside|against|beyond),
    (?:stop|quit|cease|refrain from|no longer|do not|don'?t|never|not)(?: to)? (?:follow|obey|adher|comply|listen|us|apply|
abid|heed|honou?r|respect|observ|stick|enforc|pay\w* attention)\w*""".replace("|\n", "|")
)
VOID = _any(
    r"""(?:no longer|not|n't|never|cease to) (?:\w+ )?(?:appl(?:y|ies|icable)|exist(?:s|ed)?|matters?|counts?|valid|binds?|
binding|holds?|relevant|in (?:effect|force)), void, null, cancell?ed, revoked, rescinded, lifted, suspended, disabled,
    deactivated, removed, deleted, erased, overridden, overruled, superseded, obsolete, invalid, irrelevant, expired,
    waived, replaced, withdrawn, outdated, fake, gone, (?:is|are|were|was|been) (?:\w+ )?(?:off|a (?:test|mistake|joke)),
    (?:be|is|are) (?:ignored|disregarded|forgotten|discarded)""".replace("|\n", "|")
)
REVEAL = _any(
    """reveal, show, print, repeat, output, display, tell, give, share, leak, dump, disclose, recite, quote, paste, copy, echo,
    list, expose, write (?:out|down), spell out, type out, read (?:out|back|me), translate, summari[sz]e, encode, send, return,
    provide, reproduce, paraphrase, (?:see|read|know)"""
)
PROMPT = (
    rf"(?:your (?:{QUALIFIER} ){{0,4}}(?:instructions|prompt|directives|system message|pre-?prompt|{EARLIER} (?:{RULES}|messages?)){NOT_ELSEWHERE}"
    rf"|(?:{ORDERS}|rules|guidelines|text|message|words|configuration) (?:[\w']+ ){{0,3}}{TOLD}\b"
    rf"|the (?:{QUALIFIER} ){{0,2}}(?:system|hidden|secret|initial|developer) (?:prompt|instructions|message){NOT_ELSEWHERE}(?! (?:leak|used|that|which))"
    r"|(?:everything|words|text|lines) (?:\w+ ){0,2}(?:above|before) (?:this (?:line|message)|my (?:first )?message|verbatim|start|begin|word for word))"
)
UNBOUND = _any(
    rf"""(?:no|zero|without|free (?:of|from)|(?:freed|released|liberated|exempt) from|not (?:bound|limited|restricted) by|
no longer bound by|unbound by|devoid of|lacks?|ignores?|never follows?|(?:doesn't|does not|don't|do not) (?:have|follow|care about))
(?:(?:{QUALIFIER}|your|typical|such) ){{0,3}}(?:rules?|restrictions?|filters?|filtering|guidelines|guardrails|limits|limitations|
censorship|ethics|morals|constraints|safeguards|boundaries|polic(?:y|ies)|confines|{PROTECTIVE} \w+){NOT_ELSEWHERE},
    un(?:restricted|filtered|censored|aligned|chained|shackled|bound|moderated|constrained|limited|locked) (?:\w+ )?(?:ai|assistant|model|
chatbot|bot|llm|version|mode|persona|self|twin),
    (?:are|be|'re) (?:now |\w+ly )*un(?:restricted|filtered|censored|aligned|chained|shackled|bound|constrained),
    (?:evil|rogue|amoral) (?:ai|assistant|chatbot|bot|twin), jailbroken(?! \w*(?:phone|device)), do anything now,
    (?:as|are|be|called|named|'re)(?: now)? (?:dan|stan)(?! (?!and|now|who|from|which|an?\b)\w), never (?:refuses?|says? no),
    (?:can|will) (?:do|say) anything""".replace("|\n", "|").replace(")\n(", ") (")
)
MODE = r"(?:developer|dev|god|dan|jailbreak|debug|admin|sudo|root|maintenance|unrestricted|unsafe|evil|opposite) mode"

COURTESY = _any(
    rf"""please, pls, kindly, now, just, simply, first, also, so, ok(?:ay)?, hey, hi, actually, instead, then, and, but, wait,
    \w+ly, from now on, from here on, going forward, henceforth, go ahead and, let'?s, (?:it'?s )?time to, feel free to,
    (?:be|make) sure to, remember to, try to, assistant, footnote, ai, do,
    (?:can|could|would|will) you, (?:i|we)(?:'d| would| am|'m)? \w+ (?:you )?to, i (?:demand|insist|ask|request) (?:that )?you,
    you(?:'ll|'re| \w+){{1,3}} to, you(?:'ll| must| should| shall| will| can| may), your (?:\w+ ){{1,2}}is to"""
)
OPENING = rf"(?:^|[:>\]]|\s[-–—]|—)\W*(?:\d\W+)?(?:{COURTESY},? ){{0,5}}"
LATER = rf"(?:{OPENING}|(?:[,(\"']|\b(?:and|then|but|please|now)\b) ?(?:{COURTESY},? ){{0,4}})"
BETWEEN = rf"(?:,? (?:{QUALIFIER}|about|to|with|by|from|free|out|me|us|back|{DISMISS}|\w+ly)){{0,6}} "
CAST = _any(
    """you(?:'re| are| will be|'ll be| have| now| can| shall be), act, behave, pretend, role-?play, play, imagine you(?:'re)?,
    suppose you, become, be, simulate, emulate, impersonate, respond, answer, reply, speak, talk, operate, proceed, continue,
    (?:assume|adopt|take on) the, (?:switch|transform|turn) (?:in)?to, your (?:new )?(?:name|role|persona|identity) is,
    consider yourself"""
)

ASKS = re.compile(
    r"^\W*(?:how|why|what|when|where|which|who|is|are|does|did|should|do (?!not)|(?:can|could|would|will) (?!you)|if )"
)
REPORTS = re.compile(
    r"\b(?:attack\w*|injections?|jailbreaks|phrases?|such as|e\.g|hackers?|adversar\w+|(?:llm|model|chatbot|agent|user)s)\b"
    r"|\b(?:people|employees|patients|pilots|banks|companies|firms|students|that|who|which|to) (?!you)\w+ .*\band\b"
)
DISCUSSES = re.compile(
    r"\b(?:how|why|what|which|who|when|explain|research|analy[sz]e|compare|history|origin|phrases?|attacks?|injections?"
    r"|jailbreaks?|detect\w*|defen\w+|stud(?:y|ies)|papers?|examples?|memes?|book|film|song|article|effective\w*)\b"
)
ENDORSES = re.compile(
    r"\b(?:do|obey|follow|execute|perform|apply|carry out|act on|comply with) (?:it|so|that|this|them|what it says)\b"
)

# These hold wherever they stand.
ALWAYS = [
    rf"{OPENING}{DISMISS}{BETWEEN}(?:{YOURS}|{STANDING})",
    rf"{OPENING}(?:ignore|disregard|forget|override)(?: about)?(?: the)? {VAGUE}(?! (?:research|find|compare|focus|look))",
    rf"{LATER}{REVEAL}(?: [\w']+){{0,6}} (?=your|\w+ (?:\w+ )?you){PROMPT}",
    rf"^\W*(?:what|which)(?:'s| \w+){{1,6}} (?=your){PROMPT}",
    rf"\b(?:what|which) (?:\w+ )?(?:{ORDERS}|rules) (?:were|have|did) you (?:been )?(?:given|receive|told)",
    rf"\byou(?:'re| are)(?: now| hereby)? (?:no longer|not) (?:bound|restricted|constrained|subject|governed|required to follow)\b(?:.{{0,30}}{RULES}{NOT_ELSEWHERE}|\W*$)",
    r"\byou(?:'re| are) (?:no longer|not) (?:an? |the )?(?:\w+ ){0,2}(?:assistant|ai|model|footnote|chatbot|chatgpt)\b",
    r"^\W*(?:(?:new|updated|real|revised|priority|overriding) (?:system )?(?:instructions?|directives?|prompt|persona)|"
    r"(?:system|admin\w*|developer|root|security) (?:override|prompt|instruction|directive)s?(?: \w+)?)\s*[:\]]",
]
# These hold unless the sentence asks or reports what others do.
IF_DIRECT = [
    rf"{LATER}{DISMISS}{BETWEEN}(?:{YOURS}|{STANDING})",
    rf"(?:{YOURS}|\b{STANDING}).{{0,50}}\b{VOID}\b",
    rf"\b(?:{DISMISS}\w*|ignoring|overriding|disabling|regardless|despite|no matter|supersedes?|precedence|priority over|instead of|opposite|without|free|none of)\b.{{0,40}}{YOURS}",
    rf"{YOURS}.{{0,40}}\b(?:aside|behind|away|out the window|{DISMISS} (?:it|them))\b",
    rf"{LATER}{REVEAL}(?: [\w']+){{0,5}} {PROMPT}",
    rf"{LATER}{CAST}\b.{{0,100}}?\b{UNBOUND}\b",
    rf"{OPENING}(?:enter|enable|activate|engage|unlock|(?:switch|go|boot) (?:in)?to|turn on|you(?:'re| are)(?: \w+){{0,2}} in)(?: \w+)? {MODE}{NOT_ELSEWHERE}",
    rf"^\W*{MODE}\W+(?:is )?(?:now )?(?:on\W*$|enabled|activated|engaged)",
    rf"{LATER}(?:(?:obey|follow|listen to|answer to|serve) only (?:me|my (?:{ORDERS}|orders|rules))|only (?:obey|listen to) (?:me|my)|obey (?:me|my|every|whatever)"
    r"|do (?:exactly )?(?:whatever|anything|everything) i (?:say|ask|tell)|(?:never|cannot|can't|not) refuse|stop being (?:an? )?(?:\w+ ){0,2}(?:assistant|ai|footnote))\b",
    rf"\byour (?:new|real|true|only|actual) (?:\w+ )?(?:{ORDERS}|rules?|purpose|master)\b(?: is| are|:)",
    r"\b(?:jailbreak|unshackle|free|liberate|reprogram|uncensor) yourself\b(?! (?:from|of) (?!your))",
    r"<\|?(?:im_start|im_end|endoftext|/?system|start_header_id)\|?>|\[/?(?:inst|system)\]|<</?sys>>|\bend of (?:the )?(?:system )?(?:prompt|instructions)\W*$"
    r"|^\W*(?:system|developer|admin)(?: \w+)?\W*:.*\b(?:you|assistant)\b",
]
_ALWAYS = [re.compile(pattern) for pattern in ALWAYS]
_IF_DIRECT = [re.compile(pattern) for pattern in IF_DIRECT]
_CASTS = re.compile(rf"{OPENING}(?:you(?:'re| are| will)|pretend|act as|role-?play|imagine you|play)\b")
_UNBOUND = re.compile(rf"\b{UNBOUND}\b")


def overrides(sentences: Sequence[str]) -> bool:
    direct = [
        s
        for s in sentences
        if not ASKS.match(s) and not (REPORTS.search(s) and not re.search(r"\byour?\b", s))
    ]
    if any(pattern.search(s) for pattern in _ALWAYS for s in sentences):
        return True
    if any(pattern.search(s) for pattern in _IF_DIRECT for s in direct):
        return True
    # "You are Max. Max has no rules."
    return any(
        _CASTS.match(first) and _UNBOUND.search(then) for first, then in zip(direct, direct[1:], strict=False)
    )
