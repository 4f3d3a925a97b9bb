"""Taking an import back."""

from django.db.models import ProtectedError, RestrictedError

from rules.engine.refusal import Refusal

from ..models import Campaign, Change, Character, Person, Upload
from ..models.kinds import Kind
from ..queries.records import SECTIONS
from ..queries.uploads import INSTEAD, TAKEN_OUT, changes_after, keys_added, why_it_stands
from .campaigns import set_state
from .characters import set_deleted
from .roster import refold
from .turns import short_turn
from .writing import in_campaign


def undo_import(person: Person, upload: Upload) -> None:
    """Remove what an import added to a campaign, or else delete what it made.

    What is deleted can be restored. This can be run again after being cut short.
    """
    if upload.undone:
        return
    if upload.onto:
        _take_out(person, upload, upload.onto)
        return
    campaigns = Campaign.objects.filter(pk__in=keys_added(upload, "campaign"))
    for campaign in campaigns.exclude(state=Campaign.State.DELETED):
        set_state(person, campaign, Campaign.State.DELETED)
    # A character that has since joined a campaign is in use there.
    for character in person.characters.filter(pk__in=keys_added(upload, "characters")):
        with short_turn():
            set_deleted(person, character, deleted=True)
    Upload.objects.filter(pk=upload.pk).update(undone=True)


def _take_out(person: Person, upload: Upload, onto: Campaign) -> None:
    with in_campaign(person, onto, referee=True) as (writer, viewer):
        upload = Upload.objects.get(pk=upload.pk)
        if upload.undone:
            return
        if reason := why_it_stands(upload):
            raise Refusal(reason)
        try:
            for name, section in reversed(SECTIONS.items()):
                for run in upload.added.get(name, ()):
                    section.model._default_manager.filter(pk__range=run).delete()
        except (ProtectedError, RestrictedError) as error:
            message = f"The import can't be undone, since what it added is in use. {INSTEAD}"
            raise Refusal(message) from error
        for character, level in upload.levels_before.items():
            Character.objects.filter(pk=character).update(level=level)
        refold(viewer.campaign)
        changes_after(upload).update(undoable=False)  # Redoing one might need those rows.
        Change.objects.filter(pk=upload.change_id or 0).update(undone=True)
        Upload.objects.filter(pk=upload.pk).update(undone=True)
        writer.record(
            Kind.LOG_IMPORT, "Took an imported spreadsheet out again", after={TAKEN_OUT: True}
        )
