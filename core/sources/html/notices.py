"""Recognises pages that stand in for the content: block notices, login walls and errors."""

import re

# Longer than this, a page is about such things and not one of them, unless its title gives it away.
NOTICE_CHARACTERS = 700
TITLED_CHARACTERS = 2500

BLOCKED = "The site refused automated reading (a block notice or a bot check)."
WALLED = "The page is behind a login or a paywall."
CONSENT = "The site answered with a page that asks for consent to cookies."
BROKEN = "The site answered with an error page."

TITLES = {
    BLOCKED: r"access (is )?(denied|blocked|restricted)|access to this page has been denied|just a moment"
    r"|attention required|are you a (robot|human)|(security|bot|robot|browser) check|(re)?captcha"
    r"|(request|you have been) (blocked|rejected)|blocked|forbidden|too many requests|human verification"
    r"|(request )?(rate|traffic|request) (limit|threshold)(ed| exceeded| reached)?|slow down"
    r"|pardon our interruption|one more step|zugriff verweigert|accès refusé|acceso denegado|访问被拒绝",
    WALLED: r"(please )?(log|sign)[ -]?(in|on)( required| to continue| to your account| or sign up)?"
    r"|(authentication|subscription) required|unauthori[sz]ed|subscribe to (read|continue)( reading)?"
    r"|anmelden|se connecter|iniciar sesión|登录|ログイン",
    BROKEN: r"((this |the )?(page|file|article|content|site) )?(was |is )?(not found|not available"
    r"|unavailable)"
    r"|error|an error (has )?occurred|something went wrong|(internal )?server error|bad gateway|bad request"
    r"|gateway time-?out|service (temporarily )?unavailable|(site )?(under|down for) maintenance"
    r"|seite nicht gefunden|page (introuvable|non trouvée)|página no encontrada|页面不存在|页面未找到",
}
WORDS = {
    BLOCKED: r"(verify(ing)?|confirm|prove)( that)? you('re| are) (a human|human|not a (ro)?bot)"
    r"|checking (your browser|if the site connection)|you('ve| have) been (temporarily )?(blocked"
    r"|rate.limited)"
    r"|(your|this) (request|access|ip( address)?)( to this \w+)? (has been|was|is) (temporarily )?"
    r"(blocked|denied|banned|limited|flagged|rejected)|unusual (traffic|activity) from your"
    r"|you (don't|do not) have permission to (access|view)|enable (javascript|js) and (cookies|disable)"
    r"|complete the (security check|captcha)|undeclared automated tool|incapsula incident|ray id"
    r"|press (&|and) hold|(not available|unavailable) in your (country|region)|requested url was rejected"
    r"|^access denied|^too many requests|disable your ad ?blocker",
    WALLED: r"(log ?in|sign ?in|subscribe|register|create (a free|an) account)( or [\w ]{4,25})?( now)? to "
    r"(continue|keep reading|(read|view|see|access|unlock) (this|the (full|rest)))"
    r"|you (must|need to) (be )?(log|sign)(ged|ed)? ?in|(available|reserved) (only )?(to"
    r"|for) (paid )?subscribers"
    r"|for (subscribers|members) only|you('ve| have) reached your [\w ]{0,20}limit|your session has expired",
    BROKEN: r"page (you('re| are| were)? (looking for|requested) )?(could not|cannot|can't|couldn't) be found"
    r"|page (you('re| are| were)? (looking for|requested) )?(does not|doesn't|no longer) exist"
    r"|we (can't|cannot|couldn't|could not) (seem to )?find (the|that|this) page|requested url was not found"
    r"|^(oops\W+|sorry\W+)?(something went wrong|an? (unexpected )?error (has )?occurred)"
    r"|^404\W+(page )?not found"
    r"|(site|service|page) is (currently|temporarily) (unavailable|down)|this domain (is|may be) for sale",
}
# A notice speaks to its reader about the visit itself. An article may have one such phrase, not several.
SIGNS = {
    BLOCKED: (
        r"\byour (?:requests?|access|ip\b|browser|network|connection|activity|traffic|program)",
        r"\byou(?:'ve| have|'re| are)? (?:\w+ ){0,2}(?:exceeded|blocked|limited|too (?:many|fast|quickly))",
        r"rate.?limit|(?:traffic|request) (?:limit|threshold)|too many requests|requests (?:a"
        r"|per) (?:second|minute)",
        r"try again|please wait|(?:for|in|wait) (?:\w+ ){1,2}(?:seconds|minutes)",
        r"automated (?:tool|request|traffic|access|quer)|\bbots?\b|\brobot\b|user.agent|captcha",
        r"(?:reference|request|incident|support|ray|error) ?(?:id\b|#|code\b|number\b)",
    ),
    CONSENT: (
        r"\bwe(?: and our \w+(?: \w+)?)?,? (?:\w+ )?(?:use|store) (?:\w+ )?cookies",
        r"(?:accept|reject|allow|decline) all|\bi (?:agree|accept)\b|(?:accept|agree) (?:and|&) continue",
        r"manage (?:\w+ ){0,2}(?:settings|preferences|options|choices)|more options"
        r"|withdraw (?:your )?consent",
        r"before you continue|(?:value|respect|about) your privacy|your privacy (?:choices|matters)"
        r"|your consent",
    ),
}
SIGNS_NEEDED = 3
STATUS = r"(?:http )?(?:error )?(?:40[134]|410|429|50[0234])(?: error)?"
_TITLES = {
    cause: re.compile(rf"(?:(?:oops|sorry|error|{STATUS})\W+)*(?:{pattern})(?:\W+{STATUS})?\W*")
    for cause, pattern in TITLES.items()
}
_SIGNS = {cause: re.compile("|".join(f"({sign})" for sign in signs)) for cause, signs in SIGNS.items()}
_WORDS = {cause: re.compile(pattern, re.M) for cause, pattern in WORDS.items()}


def notice(title: str, text: str, *, asks_password: bool = False) -> str | None:
    """Why the page is no evidence, or None if it may be."""
    if len(text) > TITLED_CHARACTERS:
        return None
    text = text.lower().replace("’", "'")
    names = re.split(r"\s[|–—·:-]+\s|: ", title[:200].lower().strip())
    short = len(text) <= NOTICE_CHARACTERS
    # "Access denied: how banks shut out small firms" is a headline, so a longer page needs the whole name.
    if not short:
        names = re.split(r"\s[|–—·-]+\s", title[:200].lower().strip())
    names += text.splitlines()[: 1 if short else 0]
    for cause, pattern in _TITLES.items():
        if any(pattern.fullmatch(name) for name in names) or (short and _WORDS[cause].search(text)):
            return cause
    if told := _by_signs(f"{title.lower()}\n{text}"):
        return told
    if any(re.fullmatch(STATUS, name) for name in names):
        return BROKEN
    return WALLED if asks_password and len(text) < NOTICE_CHARACTERS / 3 else None


def _by_signs(text: str) -> str | None:
    """A short page may carry a cookie banner, so the signs must be in a good part of its text."""
    for cause, pattern in _SIGNS.items():
        kinds = {found.lastindex for found in pattern.finditer(text)}
        share = sum(len(line) for line in text.splitlines() if pattern.search(line)) / len(text)
        if len(kinds) >= SIGNS_NEEDED and share > (0.6 if cause == CONSENT else 0.3):
            return cause
    return None
