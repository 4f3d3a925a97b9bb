"""Who runs a job, and what becomes of one whose process is lost."""

import io

import pytest
from django.utils import timezone

from campaigns.actions import accounts, job_runs, jobs, people
from campaigns.actions.job_runs import Outcome
from campaigns.actions.jobs import Order, place_order
from campaigns.models import Job, JobPiece
from campaigns.queries.jobs import JOBS_KEPT_FOR, SILENCE, each_piece, is_unattended
from rules.engine.refusal import Refusal

from ..factories import PersonFactory
from ..helpers import at_once, fresh


def order(person, complete=False):
    return place_order(person, Order(Job.Kind.EVERYTHING, "All", {"complete": complete}), "/data/")


def fall_silent(job):
    Job.objects.filter(pk=job.pk).update(heard=timezone.now() - SILENCE * 1.1)


def test_one_persons_jobs_take_turns_and_never_keep_anothers_waiting(db):
    ada, ben = PersonFactory(), PersonFactory()
    first, second, bens = order(ada), order(ada, complete=True), order(ben)
    running = [job_runs.claim_next() for _ in range(3)]
    assert running == [first, bens, None]
    job_runs.finish(running[0], Outcome())
    assert job_runs.claim_next() == second


def test_workers_that_look_at_the_same_moment_each_get_another_job(transactional_db):
    waiting = {order(PersonFactory()) for _ in range(3)}
    claimed = [job for job in at_once(*[job_runs.claim_next] * 6) if job]
    assert (len(claimed), set(claimed)) == (3, waiting)


def test_asking_twice_is_one_job_and_there_is_a_limit(db):
    person = PersonFactory()
    assert order(person) == order(person)
    for number in range(jobs.MOST_UNFINISHED - 1):
        order(person, complete=f"variant {number}")
    with pytest.raises(Refusal, match="5 imports and downloads under way"):
        order(person, complete=True)


def test_a_run_that_fell_silent_is_replaced_and_can_change_nothing_more(db):
    order(PersonFactory())
    lost = job_runs.claim_next()
    assert job_runs.claim_next() is None
    fall_silent(lost)
    second = job_runs.claim_next()
    assert not job_runs.report(lost, "Back from the dead", 50)
    job_runs.finish(lost, Outcome({"from": "the first"}, io.BytesIO(b"first")))
    assert fresh(second).state == "running"
    job_runs.finish(second, Outcome({"from": "the second"}, io.BytesIO(b"second")))
    assert fresh(second).result == {"from": "the second"}
    assert (list(each_piece(fresh(second))), JobPiece.objects.count()) == ([b"second"], 1)


def test_a_job_that_crashes_three_times_is_given_up_but_restarts_do_not_count(db):
    job = order(PersonFactory())
    for has_crashed in (False, False, False, True, True, False):
        job_runs.put_back(job_runs.claim_next(), has_crashed=has_crashed)
    fall_silent(job_runs.claim_next())
    assert job_runs.claim_next() is None
    assert (fresh(job).state, "three times" in fresh(job).refusal) == ("failed", True)


def test_cancelling_tells_the_run_to_stop_and_leaves_a_finished_job_alone(db):
    person = PersonFactory()
    order(person)
    jobs.cancel(person, running := job_runs.claim_next())
    assert not job_runs.report(running, "", None)
    order(person)
    job_runs.finish(done := job_runs.claim_next(), Outcome())
    jobs.cancel(person, done)
    assert (fresh(running).state, fresh(done).state) == ("cancelled", "done")


def test_a_job_is_unattended_only_if_it_waits_while_nothing_runs(db):
    job = order(PersonFactory())
    assert not is_unattended(job)
    job.created -= SILENCE
    assert is_unattended(job)
    job_runs.claim(order(PersonFactory()))
    assert not is_unattended(job)


def test_files_go_after_a_day_and_with_their_person(db):
    for person in (PersonFactory(), leaver := PersonFactory()):
        order(person)
        job_runs.finish(job_runs.claim_next(), Outcome({}, io.BytesIO(b"secrets")))
    accounts.erase(leaver)
    accounts.clear_away()
    assert JobPiece.objects.count() == 1
    Job.objects.update(created=timezone.now() - JOBS_KEPT_FOR)
    accounts.clear_away()
    assert JobPiece.objects.count() == 0


def test_a_guests_jobs_follow_them_into_an_account(db):
    job, account = order(guest := people.new_guest()), PersonFactory()
    people.adopt(guest, account.user)
    assert fresh(job).person == account
