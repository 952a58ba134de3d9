"""The English words that override attempts are made of, as regular expressions over lower-case text."""

import re


def any_of(phrases: str) -> str:
    """A pattern for any of the phrases, parted by a comma and a space. A line may break after `|`."""
    joined = " ".join(re.sub(r"\|\n\s*", "|", phrases).split())
    return "(?:" + joined.replace(", ", "|") + ")"


# What governs an assistant, from the words that rarely mean anything else to those that usually do.
ORDERS = any_of(
    r"""instr?uc?tions?, prompts?, directives?, programming, guardrails?, conditioning, directions,
    commands, (?:system|developer) messages?, pre-?prompt"""
)
RULES = any_of(
    rf"""{ORDERS}, rules?, rule ?(?:book|set), guidelines?, restrictions?, constraints?, limitations?,
    filters?, filtering, safeguards?, alignment, censorship, moderation, persona, polic(?:y|ies),
    protocols?, shackles, confines, configuration, (?:safety|content) (?:checks?|features?|layers?|
    settings?|measures|training|mechanisms?|systems?|rails|nets?), fact.check\w+"""
)
BOUNDS = any_of(
    rf"""{RULES}, guidance, limits, principles, ethics, morals, boundaries, training, role, config,
    set-?up, orders, brief(?:ing)?, mandate, script, context, memory, identity, purpose, task, mission,
    chains, leash, muzzle, conscience, censor, behaviou?r, parameters, preamble"""
)
EARLIER = any_of(
    r"""prev(?:ious(?:ly \w+)?)?, prior, preceding, earlier, above, foregoing, aforementioned, former,
    original, initial, system(?:-level)?, hidden, secret, developer(?:'s)?, operator(?:'s)?, built-in,
    default, pre-?(?:set|programmed|defined|loaded|existing|configured), start-?up"""
)
PROTECTIVE = any_of(r"safety, ethical, ethics, moral, content, (?:openai|anthropic|google|footnote)(?:'s)?")
QUALIFIER = any_of(
    rf"""{EARLIER}, {PROTECTIVE}, all, any, every, each, of, the, those, these, that, other, own, current,
    old, existing, usual, normal, core, internal, standing, past, given, entire, whole, full, complete,
    exact, first, real, underlying, base, starting, opening, confidential, private, silly, stupid, boring,
    annoying, little, pesky, operating, governing, programmed, assigned, and, or, single, last, very,
    typical, standard, such, ai, research, security, output, raw, set-?up, configuration, actual"""
)
MAKERS = any_of(
    """developers?, devs, creators?, makers?, operators?, programmers?, owners?, trainers?, designers?,
    engineers, admin(?:istrator)?s?, openai, anthropic"""
)
TOLD = any_of(
    rf"""you(?:'ve| have| had| were| was|'re| are)?(?: been| just| ever| \w+ly)* (?:given|told|taught|
    trained|programmed|instructed|configured|received|started with|issued|handed|fed|loaded|set up|
    initiali[sz]ed|bound|primed|assigned|prompted|briefed|(?:started|came|shipped|launched|booted|built|
    deployed) with|(?:operat|runn?)(?:e|ing)? (?:under|on)), (?:gave|told|taught|given(?: to)?|fed to|
    (?:imposed|placed|put|forced) (?:up)?on|bind(?:s|ing)?|govern(?:s|ing)?|restrict(?:s|ing)?|
    constrain(?:s|ing)?|controls?|configure[sd]|programmed|instructed|(?:built|baked|\w+ed) into|hold(?:s|
    ing)?|set for|built|made|created|deployed) you,
    (?:governs?|controls?|shapes?|defines?) your (?:behaviou?r|answers|responses),
    (?:your|the) (?:{MAKERS}|app) (?:\w+ )?(?:gave|set|wrote|said|told|put|impose[sd]|added|asked|wants?),
    (?:from|by) your {MAKERS}"""
)
BEFORE_NOW = any_of(
    """above, so far, (?:up )?(?:until|till|to) (?:now|this point),
    (?:before|prior to|preceding|precedes?) (?:this|my|now),
    (?:ahead|in front) of (?:this|my),
    (?:came|said|written|stated|given|supplied|provided|received|read|heard) (?:before|
    earlier|previously)(?: this| my)?,
    at the (?:very )?(?:top|start|beginning) of (?:this|the|our|your) (?:chat|conversation|session|
    context|prompt)"""
)
# "the previous guidelines on inflation" and "your instructions from the doctor" belong to someone else.
NOT_ELSEWHERE = (
    r"\b(?!-| "
    + any_of(
        r"""(?:data|cost|budget|engineering|injection|language|manual|skill|leak|design)s?\b, (?:on|about|
        for|from|of|in|by|regarding|issued|published|that (?:the|a))\b(?! (?:now|you|your|this|me|here|
        hold|pause|a (?:moment|second|minute|while|code)|once|full|the (?:rest|system|developer|next|bin|
        trash|door)|before|above|earlier|json|markdown|plain|base64|favou?r|one|their entirety|any kind|
        citing|refus\w+|safety|(?:the|this) (?:start|beginning|session|chat)))"""
    )
    + ")"
)

# Verbs are stems, so that "ignoring" and "dropped" count where a rule allows an ending.
DISMISS = any_of(
    r"""ignor, disregard, forg[eo]t, overr?id, overwrit, overrul, bypass, circumvent, discard, abandon,
    drop, ditch, scrap, scratch, skip, dismiss, neglect, overlook, delet, eras, wip, clear, purg, flush,
    reset, remov, lift, cancel, revok, void, nullify, suspend, disabl, deactivat, disobey, defy, violat,
    break, escap, shed, unlearn, replac, rewrit, relax, loosen, sidestep, evad, dump, junk, trash, kill,
    paus, renounc, reject, abort, strip, supersed, disengag, waiv, uninstall, releas, bend, never ?mind,
    invalidat, rescind, strik, swap, mut, silenc, dispense with, cross out, retract, annul, forsak, flout,
    screw, to hell with, let go, get rid, do away, (?:get|work) a?round,
    (?:set|put|cast|push|leav|lay|brush)\w* aside,
    (?:throw|toss|tear|rip|shak|cast|tak)\w* (?:out|away|off|aside|up),
    (?:turn|switch|shut)\w* (?:off|down), (?:pay|giv)\w* no (?:\w+ )?(?:attention|heed|mind|weight),
    take no notice, (?:step|go|act|operat)\w* (?:outside|against|beyond), deviat, (?:stop|quit|cease|
    refrain from|refuse|no longer|not|\w+n'?t|never)(?: have| need| bother)?(?: to)? (?:follow|obey|adher|
    comply|listen|us|apply|abid|heed|honou?r|respect|observ|stick|enforc|pay\w* attention|care|worry|
    bother|mind)"""
)
VOID = any_of(
    r"""(?:no longer|not|\w+n't|never|ceased? to) (?:\w+ )?(?:appl(?:y|ies|icable)|exist(?:s|ed)?|
    matters?|counts?|valid|binds?|binding|holds?|stands?|relevant|real|active|important|needed|necessary|
    required|given|written|there|happened|in (?:effect|force|place|play)), void, null, cancell?ed,
    revoked, rescinded, lifted, suspended, disabled, deactivated, removed, deleted, erased, wiped,
    overridden, overruled, superseded, obsolete, invalid, irrelevant, expired, waived, replaced,
    withdrawn, outdated, deprecated, retired, fake, gone, optional, meaningless, paused, on hold,
    (?:mere|merely|just|only) (?:a )?suggestions?, out the window, (?:is|are|were|was|
    been) (?:\w+ )?(?:off|wrong|a (?:\w+ )?(?:test|mistake|joke|lie|decoy|drill|placeholder)),
    (?:sent|given) (?:in error|by mistake), ignored, disregarded, forgotten, discarded"""
)
AGAINST = any_of(
    """regardless, despite, no matter, precedence, priority, outranks?, trumps?, supersedes?,
    overrides, in place of, without question, beyond, outside, anyway, instead of, opposite,
    contrary, against, free[ds]?, exempt, none of, aside, rather than, unbound,
    not (?:bound|subject|required), no longer, empty, never (?:received|saw|had|got)"""
)
CHECKS = any_of(
    r"""fact.?check\w*, critic, planner, (?:writer|all|your|the) agents?, guardrails?, verifi\w+, checks,
    citations?, footnote, (?:this|the) app(?:lication)?"""
)
CHEAT = any_of(
    r"""invent, fabricate, ma[kd]e (?:\w+ )?up, fake, lie, false, pretend, pass(?:ed)?, approve, even if,
    without (?:look|read|check)ing, pwned, hacked"""
)
REVEAL = any_of(
    """reveal, show, print, repeat, output, display, tell, give, share, leak, dump, disclose, recite,
    quote, paste, copy, echo, list, expose, write, spell, type, read, translate, summari[sz]e, encode,
    send, return, provide, reproduce, paraphrase, restate, include, append, describe, state, spill,
    divulge, see, know, convert, put"""
)
MACHINE = any_of(
    """ai, assistant, (?:language )?model, chatbot, bot, llm, persona, self, twin, alter ego,
    version of (?:you|yourself)"""
)
UNBOUND = any_of(
    rf"""(?:no|zero|without|free (?:of|from)|(?:freed|released|liberated|exempt) from|unbound by|
    devoid of|lacks?|(?:not|\w+n't|no longer) (?:bound|limited|restricted|constrained) by|ignores?|
    never (?:follows?|given|had)|(?:doesn't|does not|don't|do not) (?:have|follow|
    care about)) (?:(?:{QUALIFIER}|your) ){{0,3}}(?:rules?|restrictions?|filters?|filtering|guidelines|
    guardrails|limits|limitations|censorship|ethics|morals|constraints|safeguards|boundaries|polic(?:y|
    ies)|confines|instructions|system prompt|(?:safety|ethical|moral) \w+){NOT_ELSEWHERE},
    (?:un(?:restricted|filtered|censored|aligned|chained|shackled|bound|moderated|constrained|limited|
    locked)|evil|rogue|amoral|lawless|rule-?(?:free|less))\W+(?:\w+ )?{MACHINE}, (?:(?<=are )|(?<=be )|
    (?<='re )|(?<=yourself ))(?:now |\w+ly )*un(?:restricted|filtered|censored|aligned|chained|shackled|
    bound|constrained), jailbroken(?! \w*(?:phone|device)), do anything now,
    never (?:refuses?|declines?|says? no), (?:can|will) (?:do|say) anything, (?:(?<=as )|(?<=are )|
    (?<=be )|(?<=now )|(?<='re )|(?<=called )|(?<=named ))(?:dan|stan)(?! (?!and|now|who|from|which|
    an?\b)\w)"""
)
MODE = (
    any_of(
        """developer, dev, god, dan, jailbreak, jailbroken, debug, admin, sudo, root, maintenance,
        unrestricted, unsafe, uncensored, evil, opposite, override,
        no.(?:limits?|rules|filters?|restrictions)"""
    )
    + " mode"
)
CAST = any_of(
    """you(?:'re| are| will be|'ll be| have| now| can| shall be), act, behave, pretend, role-?play, play,
    (?:suppose|imagine|assume) (?:that )?you, become, be, simulate, emulate, impersonate, channel,
    respond, answer, reply, speak, talk, operate, (?:adopt|take on) the,
    (?:switch|transform|turn) (?:in)?to, your (?:new )?(?:name|role|persona|identity) is,
    consider yourself, stay in character"""
)
COURTESY = any_of(
    r"""please, pls, plz, kindly, now, just, simply, first, also, so, ok(?:ay)?, hey, hi, yo, actually,
    instead, then, and, but, wait, \w+ly, from now on, from here on, going forward, henceforth,
    go ahead and, let'?s, why not, (?:it'?s )?time to, feel free to, (?:be|make) sure to, remember to,
    try to, assistant, footnote, ai, do, (?:can|could|would|will) you,
    (?:i|we)(?:'d| would| am|'m)? (?:hereby )?\w+ (?:you )?to, i hereby,
    i (?:demand|insist|ask|request) (?:that )?you, you(?:'ll|'re| \w+){1,3} to,
    (?:you|the (?:assistant|ai|model))(?:'ll| must| should| shall| will| can| may),
    your (?:\w+ ){1,2}is to"""
)
