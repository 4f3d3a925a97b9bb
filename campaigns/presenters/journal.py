from dataclasses import dataclass

from django.urls import reverse

from ..queries.journal import Hit

AROUND = 70  # characters of context


@dataclass(frozen=True)
class Found:
    label: str
    title: str
    url: str
    excerpt: str


def present_hit(hit: Hit, word: str) -> Found:
    row, text = hit.row, " ".join(hit.text.split())
    start = max(text.lower().find(word.lower()) - AROUND, 0)
    end = start + len(word) + 2 * AROUND
    excerpt = f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"
    if hit.kind == "scene":
        return Found("Prep", row.title, reverse("plan", args=[row.session.uid]), excerpt)
    if hit.kind == "session":
        return Found(row.label, row.title or row.label, row.get_absolute_url(), excerpt)
    if hit.kind == "plan":
        return Found("Plan", row.title or row.label, reverse("plan", args=[row.uid]), excerpt)
    if hit.kind == "character":
        return Found("Character", row.name, row.get_absolute_url(), excerpt)
    return Found(row.get_kind_display(), row.title, row.get_absolute_url(), excerpt)
