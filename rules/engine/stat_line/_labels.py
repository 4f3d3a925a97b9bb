"""Cutting a stat line or a stat block into its name and its labelled statistics."""

import re
from dataclasses import dataclass
from enum import Enum


class Label(Enum):
    """The ways to write each label. Where one begins another, the longer comes first."""

    SPECIAL = (
        r"special(?: (?:attacks?|defen[cs]es?|abilit(?:y|ies)|qualities))?|abilities|notes?"
        r"|(?-i:SA|SD|SP|SQ)"
    )
    OTHER = (
        r"sav(?:ing throws?|e as|es?)|sv|al(?:ignment)?|(?:cl|hde|challenge level) ?/ ?xp"
        r"|challenge level|hde|xp(?: value)?|thac[0o]|to[- ]hit|attack bonus|bab|bhb|morale|ml"
        r"|treasure(?: type)?|hoard class|(?:no\.?|number) (?:appearing|enc\.?|encountered)"
        r"|frequency|% in lair|magic resistance|intelligence|size|psionic ability|equipment"
        r"|(?-i:AB|CL|MR|NA|ST|SZ|TT)"
    )
    HIT_DICE = r"hd|hit di(?:ce|e)"
    HIT_POINTS = r"hp|hit points"
    ASCENDING_ARMOR = r"aac|ascending (?:ac|armou?r class)"
    ARMOR = r"d?ac|armou?r class"
    DAMAGE = r"damage(?: ?/ ?attacks?| per attack)?|dmg|dam|(?-i:D(?=[ :])|DG)"
    ATTACKS = r"(?:(?:no\.?|number|#) ?(?:of )?)?(?:attack(?:s|\(s\))?|at[kt]s?)|# ?at|(?-i:AT)"
    MOVE = r"move(?:ment)?(?: rate)?|mv|speed"


_ARMOR = (Label.ARMOR, Label.ASCENDING_ARMOR)
_NUMERIC = (Label.HIT_DICE, Label.HIT_POINTS, Label.MOVE, *_ARMOR)
_ANY_LABEL = re.compile(
    "(?<![\\w/-])(?:"
    + "|".join(f"(?P<{label.name}>{label.value})" for label in Label)
    + r")(?![^\W\d]|/)(?P<colon>\.? ?[:=]|\.(?= ?[0-9]))?",
    re.I,
)
_NUMBER = re.compile(r"\s*[-+\[]?(?:[0-9½¼]|d[0-9])", re.I)
_NAME_AND_COLON = re.compile(r"(?P<name>[^:;\n]+):\s*(?=(?:hd|hp|a?ac)\W{0,3}[0-9½])", re.I)
_SEPARATORS = " \n;,.:|"
_SPELLINGS = str.maketrans("−–‑’′”″\t", "---''\"\" ")


@dataclass(frozen=True)
class Statistic:
    label: Label
    value: str
    words: str  # The label and the value, as they were written.


@dataclass(frozen=True)
class StatBlock:
    name: str
    statistics: tuple[Statistic, ...]
    loose: tuple[str, ...]  # Words that belong to no label.

    def every(self, label: Label) -> list[Statistic]:
        return [statistic for statistic in self.statistics if statistic.label is label]

    def first(self, label: Label) -> Statistic | None:
        return next(iter(self.every(label)), None)


@dataclass(frozen=True)
class _Candidate:
    """A label's word, which may turn out to be only a word of the name or of some prose."""

    label: Label
    match: re.Match[str]

    @property
    def before(self) -> str:
        """Return the last character before it that isn't a space, or else a newline."""
        return self.match.string[: self.match.start()].rstrip(" ")[-1:] or "\n"

    @property
    def after(self) -> str:
        return self.match.string[self.match.end() :]

    @property
    def has_colon(self) -> bool:
        return bool(self.match["colon"])

    @property
    def has_number(self) -> bool:
        return bool(_NUMBER.match(self.after))

    @property
    def is_capitalized(self) -> bool:
        return not self.match[0][0].islower()


def split(text: str) -> StatBlock:
    text = _tidy(text)
    name, text, trailing = _set_name_apart(text)
    depths = bracket_depths(text)
    marks: list[_Candidate] = []
    for candidate in _candidates(text):
        if depths[candidate.match.start()]:
            continue
        if _is_label(candidate, marks) if marks else _opens_the_statistics(candidate):
            marks.append(candidate)
    starts = [*(mark.match.start() for mark in marks), len(text)]
    statistics, loose = [], []
    for mark, end in zip(marks, starts[1:], strict=True):
        value, rest = _cut_value(mark.label, text[mark.match.end() : end].rstrip(_SEPARATORS))
        words = _one_line(mark.match[0] + value)
        statistics.append(Statistic(mark.label, _one_line(value), words))
        loose.append(rest)
    heading, _, description = f"{name} {text[: starts[0]]}".strip().partition("\n")
    leftovers = map(_one_line, [description, *loose, trailing])
    return StatBlock(
        _one_line(heading).strip("-—# "), tuple(statistics), tuple(filter(None, leftovers))
    )


def bracket_depths(text: str) -> list[int]:
    """Return how many brackets enclose each character. One that is never closed doesn't count."""
    depths, opened = [0] * len(text), []
    for position, character in enumerate(text):
        if character in "([":
            opened.append(position)
        elif character in ")]" and opened:
            for inside in range(opened.pop(), position + 1):
                depths[inside] += 1
    return depths


def _tidy(text: str) -> str:
    """Return the text with plain dashes and quotes, and without Markdown's bold and bullets."""
    text = re.sub(r"\*\*+|__|(?<!\w)\*(?=\w)|(?<=[^\W\d]|:)\*", "", text.translate(_SPELLINGS))
    text = re.sub(r"(?m)^ *(?:[-*•>] +)+", "", text)
    # In a table's row, the bar between a label and its value does a colon's job.
    text = re.sub(r"(?m)^\| *([^|\n0-9]+?):? *\|", r"\1:", text)
    lines = (" ".join(line.split()) for line in re.sub("[|•·]", ";", text).splitlines())
    return "\n".join(filter(None, lines))


def _one_line(text: str) -> str:
    return " ".join(text.split()).strip(_SEPARATORS)


def _candidates(text: str) -> list[_Candidate]:
    return [
        _Candidate(next(label for label in Label if match[label.name]), match)
        for match in _ANY_LABEL.finditer(text)
    ]


def _set_name_apart(text: str) -> tuple[str, str, str]:
    """Return the name if punctuation shows where it ends, the statistics, and what follows them."""
    depths = bracket_depths(text)
    armors = [c.match.start() for c in _candidates(text) if c.label in _ARMOR and c.has_number]
    if armors and all(depths[position] for position in armors):
        # All of it is in brackets, as in `Old Marrow (HD 6; AC 4[15]) guards the door`.
        start = end = armors[0]
        while start and depths[start - 1]:
            start -= 1
        while end < len(text) and depths[end]:
            end += 1
        name, inside, after = text[:start], text[start + 1 : end - 1], text[end:]
        label = _ANY_LABEL.match(after.lstrip(_SEPARATORS))
        return (
            (name, f"{inside};{after}", "") if label and label["colon"] else (name, inside, after)
        )
    if named := _NAME_AND_COLON.match(text):
        return named["name"], text[named.end() :], ""
    return "", text, ""


def _opens_the_statistics(candidate: _Candidate) -> bool:
    """Return whether the name has ended. It hasn't at the first word of `Attack Drone`."""
    if candidate.label in _NUMERIC:
        is_model_number = candidate.label is not Label.ARMOR and candidate.after.startswith("-")
        is_one_of_a_list = candidate.before in "\n:" and re.match(r" \w+;", candidate.after)
        has_value = candidate.has_number or candidate.has_colon or bool(is_one_of_a_list)
        return has_value and not is_model_number
    if candidate.before not in "\n;,.:":
        return False
    value = re.split(r"[\n;:]|\b(?:hd|hp|ac)", candidate.after, flags=re.I)[0]
    gives_damage = re.search(r"[0-9][-d][0-9]", value)
    return candidate.has_colon or (candidate.label is Label.ATTACKS and bool(gives_damage))


def _is_label(candidate: _Candidate, marks: list[_Candidate]) -> bool:
    label, current = candidate.label, marks[-1]
    is_new = all(mark.label is not label for mark in marks)
    follows_a_break = candidate.before in "\n;,."
    has_value = bool(candidate.after.strip(" \n")[:1].strip(_SEPARATORS))
    if current.label is Label.SPECIAL:
        return follows_a_break and _ends_the_prose(candidate, is_new)
    if candidate.has_colon:
        return True
    if label in _NUMERIC:
        return follows_a_break or (is_new and candidate.has_number)
    if label is Label.DAMAGE:
        # In a list of saves, `D 12` is against death.
        is_a_save = current.label is Label.OTHER and len(candidate.match[0]) == 1
        return is_new and not is_a_save and (candidate.has_number or candidate.before in "\n;")
    if label is Label.ATTACKS:
        return has_value and (is_new or candidate.before in "\n;")
    between = candidate.match.string[current.match.end() : candidate.match.start()]
    if current.label is Label.ATTACKS and not candidate.is_capitalized:
        return has_value and (
            candidate.before in "\n;" or (follows_a_break and candidate.has_number)
        )
    return has_value and bool(between.strip()) and (follows_a_break or candidate.is_capitalized)


def _ends_the_prose(candidate: _Candidate, is_new: bool) -> bool:
    """Return whether this is a label after Special, where `save` and `move` are ordinary words."""
    if candidate.has_colon:
        return is_new or candidate.is_capitalized
    if candidate.label is Label.SPECIAL:
        return candidate.before == "\n" and candidate.is_capitalized
    if candidate.label is Label.OTHER:
        is_one_short_value = re.match(
            r" ?(?:[0-9][^\s;,]*|[A-Z]\w*)\.?(?:[;,\n]|$)", candidate.after
        )
        return candidate.is_capitalized and bool(is_one_short_value or candidate.match[0].isupper())
    if candidate.label is Label.ATTACKS:
        return is_new and (candidate.is_capitalized or candidate.before in "\n;")
    return is_new and candidate.has_number


def _cut_value(label: Label, text: str) -> tuple[str, str]:
    """Return a label's value, and any other words that come before the next label."""
    if label is Label.SPECIAL:
        return text, ""
    depths = bracket_depths(text)
    # A line that was only wrapped goes on in lower case, with a number or after a comma.
    for end in re.finditer(r";|(?<!,)(?<! or)(?<! and)\n(?=[A-Z])|(?<!ft)\. (?=[A-Z])", text):
        value, rest = text[: end.start()], text[end.end() :]
        more_damage = re.match(r"[^;\n:]*[0-9][-d][0-9]", rest)
        goes_on = label in (Label.ATTACKS, Label.DAMAGE) and end[0] == ";" and more_damage
        if value.strip(_SEPARATORS) and not depths[end.start()] and not goes_on:
            return value, rest
    return text, ""
