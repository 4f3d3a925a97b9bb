"""The words around dice: a chat's command before them, and a label before or after."""

import re

from .refusal import Refusal

_COMMAND = re.compile(r"(?:[/!.$?](?:roll|dice|r)(?![a-ce-z])|roll\b(?= [0-9d(])):? ?", re.I)
_SECRET_COMMAND = re.compile(
    r"/(?:gmroll|gmr|gr|secretroll|blindroll|broll|br|selfroll|sr)\b", re.I
)
_LABEL_FIRST = re.compile(r"(?P<label>[^\W\d][^:#\[]*): ?(?=[-+( ]*(?:[0-9]|d[0-9%]))", re.I)
_DICE = r"[0-9]*d[0-9%]"
_COMMENT = re.compile(r"(?: ?#| ?//| ! )(?P<label>.*)")
_LABEL_LAST = re.compile(
    r"(?: ?[,:;] ?| [-–—] | )"
    r"(?P<label>(?:[0-9]+(?:st|nd|rd|th)\b|\(?[^-+−–*×/÷^!<>=%.,0-9()\[\] ]).*)"
)
# Other rollers reroll, explode or count successes. Taking that for a label would change the odds.
_NOT_A_LABEL = re.compile(
    rf"{_DICE}|and {_DICE}"
    r"|(?:r[roa]?|i?e|min?|max?|t|f|c[sf]|x|[kd][hl]) ?[<>=]*[0-9]"
    r"|(?:x|plus|minus|times)$"
    r"|(?:drop|keep) (?:the )?(?:[0-9]|high|low|best|worst)|re-?roll(?:ing)? (?:[0-9]|ones)"
    r"|explod(?:e|ing)$",
    re.I,
)
_ENDS_IN_A_MODIFIER = re.compile(rf"(?:\+| [-−–]) ?(?:[0-9]+|{_DICE}[0-9]*)$", re.I)
_SLASH_COMMAND = re.compile(r"[/!](?:roll|dice|r)\b", re.I)
# A die, or the stump of one such as `2d`, after any sum of numbers. `3d printer` is neither.
_OPENING_DICE = re.compile(
    r"[-+−–( ]*(?:[0-9]+ ?(?:[-+−–×x*(][-+−–( ]*|(?=d[0-9%])))*?"
    r"(?:[0-9]*d(?:[0-9]+(?![0-9]|'?s\b)|%|$)|[0-9]+d(?: ?[-+−]| [0-9]))",
    re.I,
)


def opens_with_dice(text: str) -> bool:
    text = text.strip("` ")
    if _SLASH_COMMAND.match(text) or _SECRET_COMMAND.match(text):
        return True
    return bool(_OPENING_DICE.match(before_the_dice(text)[1]))


def before_the_dice(text: str) -> tuple[str, str]:
    """Return the label that opens the text, if any, and the rest without a chat's markup."""
    text = text.strip("` ")
    if secret := _SECRET_COMMAND.match(text):
        raise Refusal(f"“{secret[0]}” won't hide a roll here. Leave it out, and choose In secret.")
    if command := _COMMAND.match(text):
        text = text[command.end() :]
    text = re.sub(r"^\[\[(.*?)\]\]", r"\1", text).strip()
    if bracketed := re.match(r"\[([^\[\]]*)\] ?", text):
        return bracketed[1].strip(), text[bracketed.end() :]
    first = _LABEL_FIRST.match(text)
    if first and not re.match(_DICE, text, re.I):
        return first["label"].strip(), text[first.end() :]
    return "", text


def after_the_dice(rest: str) -> str:
    """Return the label in what follows the dice, and refuse anything that may be more dice."""
    if not rest:
        return ""
    if comment := _COMMENT.fullmatch(rest):
        return comment["label"].strip()
    last = _LABEL_LAST.fullmatch(rest)
    if not last or _NOT_A_LABEL.match(last["label"]):
        raise unreadable(rest)
    label = last["label"]
    if modifier := _ENDS_IN_A_MODIFIER.search(label):
        raise Refusal(
            f"Is “{modifier[0].strip()}” part of the roll? If so, put it before the words. "
            "If not, put # before the words."
        )
    enclosed = re.fullmatch(r'\(([^()]*)\)|["“]([^"“”]*)["”]', label)
    return (enclosed[1] or enclosed[2] or "").strip() if enclosed else label


def unreadable(text: str) -> Refusal:
    return Refusal(f"“{text.strip()}” can't be read as dice. Try 2d6+1, 4d6kh3 or 1d6 x 10.")
