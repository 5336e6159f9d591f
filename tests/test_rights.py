import json
from datetime import timedelta

import pytest
from rich.pretty import pretty_repr

from privmem import PersonSettings
from tests.looking import GUILD, KIM, SAM, held, refusal, run_sql, save_one, texts

pytestmark = pytest.mark.both_backends


async def test_a_paused_memory_is_kept_but_not_recalled_or_added_to(memory):
    tea, jazz = await save_one(memory, "I love tea"), await save_one(memory, "I love jazz")
    assert (await memory.pause(SAM)).paused
    assert await memory.context([SAM], place=GUILD) == ""
    assert await memory.search(SAM, "tea", place=GUILD) == []
    assert await refusal(memory.save(SAM, "I love chess", place=GUILD)) == "error-paused"
    assert await refusal(memory.import_(SAM, "- I love chess")) == "error-paused"
    assert await refusal(memory.edit(SAM, tea.id, "I love chess")) == "error-paused"
    assert await held(memory, place=GUILD) == []

    assert await memory.acting_as("person").search_own(SAM, "tea") == [tea]
    await memory.forget(SAM, jazz.id)
    assert await held(memory) == ["I love tea"]
    assert b"I love tea" in await memory.export(SAM)
    await memory.resume(SAM)
    assert "I love tea" in await memory.context([SAM], place=GUILD)


async def test_settings_change_one_at_a_time_and_none_resets(memory):
    await memory.configure(SAM, default_place="everywhere", model_consent=False)
    settings = await memory.configure(SAM, retention=timedelta(days=30))
    assert settings == PersonSettings(False, False, "everywhere", timedelta(days=30), has_record=True)
    assert (await memory.configure(SAM, default_place=None)).default_place is None


@pytest.mark.parametrize("retention", [timedelta(days=731), timedelta(hours=1), 30])
async def test_a_persons_own_retention_can_only_be_shorter(memory, retention):
    assert await refusal(memory.configure(SAM, retention=retention)) == "error-bad-retention"


async def test_the_export_holds_everything(open_memory, clock):
    memory = await open_memory('[notice]\ncontact = "ops@example.org"\nchat_model = "a local model"')
    person = memory.acting_as("person", place=GUILD, display_name="Sammy")
    await person.save(SAM, "I live in Paris", place=GUILD)
    await person.save(SAM, "I moved to Berlin", place=GUILD)
    await person.configure(SAM, retention=timedelta(days=90))
    export = json.loads(await memory.acting_as("operator").export(SAM))
    assert (export["format"], export["version"], export["user"]) == ("privmem-export", 1, str(SAM))
    assert [(fact["text"], fact["place"]) for fact in export["facts"]] == [("I moved to Berlin", str(GUILD))]
    assert [fact["text"] for fact in export["retired"]] == ["I live in Paris"]
    assert (export["display_name"], export["retention"]["inactive_days"]) == ("Sammy", 90)
    today = str(clock.now.date())
    assert export["activity"] == {"last_active": today, "last_active_in": {str(GUILD): today}}
    assert export["recipients"]["chat_model"] == "a local model"
    assert [(entry["action"], entry["role"]) for entry in export["access_log"]][:2] == [
        ("export", "operator"),
        ("configure", "person"),
    ]


async def test_the_log_says_who_did_what_and_where_newest_first(memory):
    await memory.acting_as("person", place=GUILD).save(SAM, "I love tea", place="everywhere")
    await memory.context([SAM], place="dm")
    await memory.acting_as("operator").show(SAM)
    await memory.save(KIM, "I love jazz", place=GUILD)
    entries = [(entry.action, entry.role, entry.place) for entry in await memory.access_log(SAM)]
    assert entries == [("show", "operator", None), ("recall", "bot", "dm"), ("save", "person", GUILD)]


async def test_erasing_gives_a_receipt_that_the_log_confirms(memory, clock):
    await memory.save(SAM, "I love tea", place=GUILD)
    await memory.save(KIM, "I love jazz", place=GUILD)
    receipt = await memory.erase(SAM)
    assert (receipt.existed, receipt.backups) == (True, "none")
    assert receipt.scrub == ("done" if memory.erasure_reaches_storage else "beyond-reach")
    assert await memory.erased_at(receipt.id) == clock.now
    assert await memory.erased_at("00" * 16) is await memory.erased_at("not a receipt") is None
    assert (await held(memory), await held(memory, KIM)) == ([], ["I love jazz"])
    assert not (await memory.erase(SAM)).existed


async def test_nothing_but_a_save_brings_an_erased_record_back(memory):
    await memory.save(SAM, "I love tea", place=GUILD)
    await memory.erase(SAM)
    entries = await run_sql(memory, "SELECT count(*) FROM log_inbox")
    person = memory.acting_as("person", place=GUILD, display_name="Sammy")
    for call in (person.show, person.export, person.access_log, person.settings, person.resume, person.configure):
        await call(SAM)
    await person.search_own(SAM, "tea")
    await person.import_(SAM, "- I love tea", dry_run=True)
    await memory.context([SAM], place=GUILD)
    await memory.tools(SAM, place=GUILD).remember("I love tea")
    assert (await memory.stats()).people == 0
    assert await run_sql(memory, "SELECT count(*) FROM log_inbox") == entries

    await memory.save(SAM, "I love jazz", place=GUILD)
    assert [entry.action for entry in await memory.access_log(SAM)] == ["save"]


async def test_stats_are_totals(memory):
    await memory.save(SAM, "Call me Sam", place=GUILD)
    await memory.save(KIM, "I love jazz", place=GUILD)
    await memory.context([SAM, KIM], place=GUILD)
    before = await memory.stats()
    await memory.jobs.run()
    after = await memory.stats()
    assert (after.people, after.facts) == (2, {"name": 1, "preference": 0, "background": 1})
    assert [(day.saves, day.reads) for day in after.days] == [(2, 2)]
    assert after.days == before.days
    assert {report.outcome for report in after.jobs} == {"ok"}


async def test_no_repr_holds_a_persons_text_or_id(memory):
    person = memory.acting_as("person", place=GUILD, display_name="Quillon")
    change = await person.save(SAM, "Call me Quillon", place=GUILD)
    profile = await person.show(SAM)
    settings = await person.configure(SAM, default_place=GUILD)
    assert texts(profile.facts) == ["Call me Quillon"]
    results = [change, profile, profile.summary, settings, await person.access_log(SAM), vars(person)]
    shown = repr(results) + pretty_repr(results)
    assert not any(secret in shown for secret in ("Quillon", str(SAM), str(GUILD)))
