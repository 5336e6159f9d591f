import asyncio
from datetime import timedelta

import pytest

from privmem import Channel, Refused, Server
from privmem.records import revision
from privmem.transfer.statements import Batch, Statement
from tests.looking import GUILD, KIM, OTHER_GUILD, SAM, held, refusal, save_one, texts

pytestmark = pytest.mark.both_backends
WEEK = timedelta(days=7)


async def test_a_correction_replaces_the_old_fact_and_survives_a_restart(open_memory):
    memory = await open_memory()
    await memory.save(SAM, "I live in Paris", place=GUILD)
    change = await memory.save(SAM, "I moved to Berlin", place=GUILD)
    assert (texts(change.added), texts(change.removed)) == (["I moved to Berlin"], ["I live in Paris"])
    assert change.merged_by == "rules"
    await memory.close()

    memory = await open_memory(create=False)
    assert await held(memory, str(SAM)) == ["I moved to Berlin"]
    assert await held(memory, KIM) == []


async def test_a_repeat_is_known_and_changes_nothing(memory):
    fact = await save_one(memory, "I love hiking")
    change = await memory.save(SAM, "i love HIKING!", place=GUILD)
    assert (change.added, change.known, change.undoable) == ([], [fact], False)
    assert (await memory.show(SAM)).facts == [fact]


async def test_the_summary_sorts_facts_by_kind(memory):
    for text in ("Call me Sam", "I prefer formal conversations", "I love hiking"):
        await memory.save(SAM, text, place=GUILD)
    summary = (await memory.show(SAM)).summary
    assert summary.display_names == ["Sam"]
    assert (summary.procedural_memory, summary.user_background) == ("I prefer formal conversations", "I love hiking")


async def test_the_display_name_stands_in_until_they_give_a_name(memory):
    person = memory.acting_as("person", display_name="Sammy")
    await person.save(SAM, "I love hiking", place=GUILD)
    assert (await memory.show(SAM)).summary.display_names == ["Sammy"]
    await person.save(SAM, "Call me Sam", place=GUILD)
    assert (await memory.show(SAM)).summary.display_names == ["Sam"]


async def test_only_the_first_save_by_the_person_is_marked_first(memory):
    await memory.save(SAM, "I love hiking", place=GUILD)
    person = memory.acting_as("person")
    assert [(await person.save(SAM, "I love tea", place=GUILD)).first_save for _ in range(2)] == [True, False]


async def test_a_fact_is_used_only_where_it_was_told(memory):
    for text, place in (("I love tea", GUILD), ("I love jazz", "dm"), ("I love chess", "everywhere")):
        await memory.save(SAM, text, place=place)
    assert await held(memory, place=str(GUILD)) == ["I love tea", "I love chess"]
    assert await held(memory, place=OTHER_GUILD) == ["I love chess"]
    assert await held(memory, place="dm") == ["I love tea", "I love jazz", "I love chess"]


async def test_a_contradiction_elsewhere_hides_and_does_not_retire(memory):
    await memory.save(SAM, "I live in Paris", place=GUILD)
    change = await memory.acting_as("person").save(SAM, "I moved to Berlin", place=OTHER_GUILD)
    assert (change.removed, texts(change.hidden)) == ([], ["I live in Paris"])
    assert await held(memory, place=GUILD) == ["I live in Paris"]
    assert await held(memory, place="dm") == ["I moved to Berlin"]

    await memory.save(SAM, "I live in Paris", place=GUILD)
    assert await held(memory, place="dm") == ["I live in Paris"]
    assert await held(memory, place=OTHER_GUILD) == ["I moved to Berlin"]


async def test_repeating_a_name_in_one_server_leaves_another_servers_alone(memory):
    await memory.save(SAM, "Call me Sam", place="everywhere")
    await memory.save(SAM, "Call me Zed", place=OTHER_GUILD)
    await memory.save(SAM, "Call me Sam", place=GUILD)
    assert await held(memory, place=OTHER_GUILD) == ["Call me Zed"]
    assert await held(memory, place=GUILD) == await held(memory, place="dm") == ["Call me Sam"]


async def test_an_everywhere_statement_retires_in_any_place(memory):
    await memory.save(SAM, "I live in Paris", place=GUILD)
    await memory.save(SAM, "I live in Rome", place="dm")
    await memory.save(SAM, "I moved to Berlin", place="everywhere")
    assert await held(memory) == ["I moved to Berlin"]


async def test_a_statement_is_known_only_if_it_is_held_as_widely(memory):
    await memory.save(SAM, "I love tea", place=GUILD)
    assert (await memory.save(SAM, "I love tea", place=OTHER_GUILD)).added
    assert await held(memory, place="dm") == ["I love tea"]
    wide = await save_one(memory, "I love tea", "everywhere")
    assert (await memory.save(SAM, "I love tea", place=GUILD)).known == [wide]
    assert (await memory.show(SAM)).facts == [wide]


async def test_a_passing_fact_hides_a_lasting_one_until_it_expires(memory, clock):
    await memory.save(SAM, "I live in Paris", place=GUILD)
    await memory.save(SAM, "I live in Berlin", place=GUILD, expires=WEEK)
    assert await held(memory, place=GUILD) == ["I live in Berlin"]
    clock.advance(days=7)
    assert await held(memory, place=GUILD) == await held(memory) == ["I live in Paris"]


async def test_saying_a_passing_fact_for_good_makes_it_last(memory, clock):
    await memory.save(SAM, "I love tea", place=GUILD, expires=WEEK)
    await memory.save(SAM, "I love tea", place=GUILD)
    clock.advance(days=8)
    assert await held(memory) == ["I love tea"]


async def test_what_is_still_true_of_a_retired_fact_keeps_its_place_date_and_expiry(memory, clock):
    old = await save_one(memory, "I like tea and coffee", expires=WEEK)
    clock.advance(days=1)
    change = await memory.save(SAM, "I hate coffee", place="everywhere")
    (kept,) = change.kept
    assert (kept.text, kept.place, kept.said_at, kept.expires_at) == ("I like tea", GUILD, old.said_at, old.expires_at)
    assert await held(memory) == ["I like tea", "I hate coffee"]


async def test_a_fact_that_is_partly_hidden_gives_the_rest(memory):
    await memory.save(SAM, "I like tea and coffee", place=GUILD)
    await memory.save(SAM, "I hate coffee", place=OTHER_GUILD)
    assert await held(memory, place=GUILD) == ["I like tea and coffee"]
    assert await held(memory, place="dm") == ["I like tea", "I hate coffee"]


async def test_two_partial_contradictions_both_hold(memory):
    await memory.save(SAM, "I like tea, coffee and cocoa", place="everywhere")
    await memory.save(SAM, "I hate tea", place=GUILD)
    await memory.save(SAM, "I hate coffee", place=GUILD)
    assert await held(memory, place=GUILD) == ["I like cocoa", "I hate tea", "I hate coffee"]
    await memory.save(SAM, "I hate cocoa", place=GUILD)
    assert await held(memory, place=GUILD) == ["I hate tea", "I hate coffee", "I hate cocoa"]


async def test_the_bot_is_not_told_what_a_save_hides_in_another_place(memory):
    await memory.save(SAM, "I live in Paris", place="dm")
    assert (await memory.save(SAM, "I moved to Berlin", place=GUILD)).hidden == []


async def test_shared_memory_is_kept_where_its_server_reads_it(memory):
    assert (await save_one(memory, "No spoilers", "dm", Server(GUILD))).place == GUILD
    assert await refusal(memory.save(Channel(5), "Art only", place="dm")) == "error-bad-channel-place"


@pytest.mark.parametrize("name", [123, "half a pair \ud83d"])
async def test_a_display_name_must_be_text(memory, name):
    with pytest.raises(Refused):
        memory.acting_as("person", display_name=name)


async def test_a_record_cannot_grow_with_the_square_of_its_places(memory, monkeypatch):
    monkeypatch.setattr(revision, "MAX_CONFLICTS", 5)
    for place in range(3):
        await memory.save(SAM, "I live in Paris", place=place)
    assert await refusal(memory.save(SAM, "I live in Paris", place=3)) == "error-too-many-conflicts"
    await memory.save(SAM, "I love tea", place=3)


async def test_the_latest_statement_wins_when_the_clock_goes_back(memory, clock):
    await memory.save(SAM, "I live in Paris", place=GUILD)
    clock.advance(hours=-5)
    await memory.save(SAM, "I moved to Berlin", place=GUILD)
    assert await held(memory) == ["I moved to Berlin"]


async def test_people_servers_and_channels_have_separate_ids(memory):
    for user, text in ((7, "I love tea"), (Server(7), "No spoilers"), (Channel("7"), "Art only")):
        await memory.save(user, text, place=GUILD)
    assert [await held(memory, user) for user in ("7", Server("7"), Channel(7))] == [
        ["I love tea"],
        ["No spoilers"],
        ["Art only"],
    ]


async def test_only_the_sensitive_part_of_a_statement_is_kept_for_dms(memory):
    await memory.save(SAM, "I live in Paris", place=GUILD)
    change = await memory.save(SAM, "I moved to Berlin. I like chess. I have asthma.", place=GUILD)
    assert change.confined
    assert [(fact.place, fact.sensitive) for fact in change.added] == [(GUILD, False), (GUILD, False), ("dm", True)]
    assert await held(memory, place=GUILD) == ["I moved to Berlin.", "I like chess."]


@pytest.mark.parametrize("text", ["I love my dog. I have HIV.", "I have a cat. I have diabetes."])
async def test_a_harmless_sentence_does_not_excuse_a_sensitive_one_on_any_way_in(memory, text):
    await memory.save(1, text, place=GUILD)
    await memory.import_(2, text, place=GUILD)
    await memory.import_(3, Batch([Statement(text, whole=True)]), place=GUILD)
    await memory.edit(4, (await save_one(memory, "I knit", user=4)).id, text)
    for member in (1, 2, 3, 4):
        assert text.split(". ")[1] not in " ".join(await held(memory, member, GUILD))
        assert text.split(". ")[1] in " ".join(await held(memory, member, "dm"))


async def test_a_sensitive_field_confines_an_introduction_that_stays_one_fact(memory):
    text = "Noor // 27 // I love my dog // I have HIV"
    await memory.import_(1, Batch([Statement(text, whole=True)]), place=GUILD)
    await memory.edit(2, (await save_one(memory, "I knit", user=2)).id, text)
    for member in (1, 2):
        assert (await held(memory, member, GUILD), await held(memory, member, "dm")) == ([], [text])


async def test_a_sensitive_fact_is_kept_for_dms_but_still_corrects_where_it_was_told(memory):
    await memory.save(SAM, "I live in Paris", place=GUILD)
    assert (await memory.save(SAM, "I moved to Berlin for my chemotherapy", place=GUILD)).confined
    assert await held(memory, place=GUILD) == []


@pytest.mark.parametrize("place", [GUILD, "everywhere"])
@pytest.mark.parametrize(
    ("wide", "left"),
    [("I love tea", []), ("I love tea and jazz", ["I love jazz"]), ("I love tea because it's hot", [])],
)
async def test_saving_a_held_fact_for_dms_only_takes_it_out_of_the_server(memory, place, wide, left):
    await memory.save(SAM, wide, place=place)
    change = await memory.save(SAM, "I love tea", place="dm")
    assert await held(memory, place=GUILD) == left
    assert set(wide.split()) - {"and"} <= set(" ".join(await held(memory, place="dm")).split())
    await memory.undo(SAM, change.id)
    assert await held(memory) == await held(memory, place=GUILD) == [wide]


async def test_saving_for_dms_only_reaches_every_fact_that_says_it_or_a_part_of_it(memory):
    for server, drink in enumerate(("cola", "cider", "cocoa", "kefir", "milk"), 1):
        await memory.save(SAM, f"I like tea and {drink}", place=server)
    await memory.save(SAM, "I like chess", place=GUILD)
    await memory.save(SAM, "I like tea", place="dm")
    await memory.save(SAM, "I like chess and jazz", place="dm")
    assert not [text for server in (1, 2, 3, 4, 5, GUILD) for text in await held(memory, place=server) if "tea" in text]
    assert await held(memory, place=GUILD) == []


@pytest.mark.parametrize(
    ("lasting", "passing"), [("Call me Wren", "Call me Wren today"), ("No spoilers", "No spoilers this week")]
)
async def test_a_passing_repeat_in_a_dm_leaves_the_lasting_fact(memory, clock, lasting, passing):
    await memory.save(SAM, lasting, place="everywhere")
    await memory.save(SAM, passing, place="dm")
    clock.advance(days=9)
    assert await held(memory, place=GUILD) == [lasting]


@pytest.mark.parametrize("place", [GUILD, "everywhere"])
@pytest.mark.parametrize(("wide", "left"), [("I love tea", []), ("I love tea and jazz", ["I love jazz"])])
async def test_saving_a_held_fact_with_an_expiry_gives_it_that_expiry(memory, clock, place, wide, left):
    await memory.save(SAM, wide, place=place)
    assert (await save_one(memory, "I love tea", expires=WEEK)).expires_at == clock.now + WEEK
    clock.advance(days=8)
    assert await held(memory) == left


async def test_words_said_earlier_for_a_server_yield_to_a_later_save_for_dms_only(memory, clock):
    earlier = Statement("I love tea", said_at=clock.now - WEEK)
    await memory.save(SAM, "I love tea", place="dm")
    await memory.import_(SAM, Batch([earlier]), place=GUILD)
    assert (await held(memory, place=GUILD), await held(memory, place="dm")) == ([], ["I love tea"])


async def test_a_repeat_asks_about_a_fact_that_stood_beside_it_and_retires_nothing(memory):
    homes = [Statement(f"I live in {town}", replaces_nothing=True) for town in ("Leeds", "York")]
    await memory.import_(SAM, Batch(homes), place=GUILD)
    change = await memory.save(SAM, "I live in York", place=GUILD)
    assert (change.removed, texts(change.doubtful)) == ([], ["I live in Leeds"])


async def test_one_save_under_a_clock_that_ran_ahead_dates_no_later_fact(memory, clock):
    await memory.save(SAM, "I knit", place=GUILD)
    clock.advance(days=400)
    await memory.save(SAM, "I live in Paris", place=GUILD)
    await memory.save(SAM, "I ski", place=GUILD)
    clock.advance(days=-400)
    assert (await save_one(memory, "I moved to Berlin")).said_at == clock.now
    block = await memory.context([SAM], place=GUILD)
    assert f"- I ski\n- I moved to Berlin ({clock.now.date()})" in block
    assert "Paris" not in block


async def test_shared_memory_has_no_dm_rule(memory):
    assert (await save_one(memory, "Our founder has diabetes", user=Server(GUILD))).place == GUILD


async def test_the_policy_may_refuse_or_allow_sensitive_topics(open_memory):
    strict = await open_memory(policy="strict")
    assert await refusal(strict.save(SAM, "I have diabetes", place=GUILD)) == "error-sensitive-refused"
    lenient = await open_memory('[screen]\nsensitive = "allow"')
    assert (await save_one(lenient, "I have diabetes")).place == GUILD


@pytest.mark.parametrize(
    ("given", "code"),
    [
        ({"text": ""}, "error-empty"),
        ({"text": " \n\u200b\u3164"}, "error-empty"),
        ({"text": "x" * 2001}, "error-too-long"),
        ({"text": None}, "error-not-text"),
        ({"text": "half a pair \ud83d"}, "error-not-text"),
        ({"text": "my password is Tr0ub4dor&3"}, "secret-password"),
        ({"place": None}, "error-bad-place"),
        ({"place": "DM"}, "error-bad-place"),
        ({"place": True}, "error-bad-place"),
        ({"place": 2**64}, "error-bad-place"),
        ({"user": None}, "error-bad-user"),
        ({"user": ""}, "error-bad-user"),
        ({"user": 4.2}, "error-bad-user"),
        ({"expires": timedelta(0)}, "error-bad-expiry"),
        ({"expires": timedelta.max}, "error-bad-expiry"),
        ({"expires": 7}, "error-bad-expiry"),
    ],
)
async def test_bad_input_is_refused_and_starts_no_record(memory, given, code):
    assert await refusal(memory.save(**{"user": SAM, "text": "I love tea", "place": GUILD} | given)) == code
    assert (await memory.stats()).people == 0


async def test_a_full_record_refuses_more_but_takes_corrections_and_reuses_expired_room(open_memory, clock):
    memory = await open_memory("[limits]\nfacts = 2")
    await memory.save(SAM, "I live in Paris", place=GUILD)
    await memory.save(SAM, "I love tea", place=GUILD, expires=WEEK)
    assert await refusal(memory.save(SAM, "I love jazz", place=GUILD)) == "error-too-many-facts"
    await memory.save(SAM, "I moved to Berlin", place=GUILD)
    clock.advance(days=7)
    await memory.save(SAM, "I love jazz", place=GUILD)
    assert await held(memory) == ["I moved to Berlin", "I love jazz"]


async def test_simultaneous_saves_all_survive_and_a_refused_one_harms_none(memory):
    await memory.pause(KIM)
    statements = [f"I love hobby{n}" for n in range(50)]
    saves = [memory.save(user, text, place=GUILD) for text in statements for user in (SAM, KIM)]
    results = await asyncio.gather(*saves, return_exceptions=True)
    assert await held(memory) == statements
    assert {result.code for result in results[1::2]} == {"error-paused"}
