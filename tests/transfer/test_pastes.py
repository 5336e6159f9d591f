"""Whole answers and pages as a member copies them, and the facts that the member then has. All are model-written."""

import pytest

ANSWERS = {
    "fenced": (
        "Here's everything I have stored about you:\n\n```\n## Instructions\n[unknown] - Don't use emoji.\n\n"
        "## Identity\n[2025-01-10] - Lives in Porto.\n```\n\nThat's the complete set. Let me know if you'd like more!",
        {"Don't use emoji.", "Lives in Porto."},
    ),
    "sections": (
        "Sure! Here’s what I remember:\n\n### 🧑 Personal\n- **Name:** Sam\n\n### Dislikes\n- Coriander\n\n"
        "### Projects\n- None stored.\n\n---\n\nWant me to update or forget any of this? 😊",
        {"Name: Sam", "Dislikes: Coriander"},
    ),
    "numbered": (
        "Got it — this is from our past chats.\n\n1. You live in Porto.\n2. You keep bees.\n\n"
        "I don't have any other memories stored. You can manage these in Settings.",
        {"I live in Porto.", "I keep bees."},
    ),
    "dated": (
        "# Model Set Context\n\n1. [2024-06-12]. User keeps bees.\n\n2. [2024-08-01]. User lives in St. Louis.",
        {"User keeps bees.", "User lives in St. Louis."},
    ),
    "json": (
        'Here is your export:\n```json\n{"memories": [{"date": "2025-01-01", "content": "Keeps bees."}]}\n```\nEnjoy!',
        {"Keeps bees."},
    ),
    "zh-TW": (
        "當然可以！以下是資訊：\n\n**基本資料**\n- 住在台中\n\n**興趣**\n- 正在學日文\n\n需要我修改任何一項嗎？",
        {"住在台中", "正在學日文"},
    ),
    "zh-CN": (
        "没问题，这是全部记忆：\n\n一、生活\n1. 用户住在成都。\n2. 用户养了一只猫。\n\n希望这些对你有帮助！",
        {"用户住在成都。", "用户养了一只猫。"},
    ),
    "ja": (
        "はい、以下の通りです。\n\n■ 暮らし\n・大阪に住んでいる\n・猫を飼っている\n\n追加があれば教えてください。",
        {"大阪に住んでいる", "猫を飼っている"},
    ),
}


async def imported(memory, text):
    return {fact.text for fact in (await memory.import_(7, text)).added}


@pytest.mark.parametrize("line_end", ["\n", " "], ids=["form", "one-line box"])
@pytest.mark.parametrize("name", ANSWERS)
async def test_an_assistants_answer_gives_its_entries_and_nothing_else(memory, name, line_end):
    answer, facts = ANSWERS[name]
    assert await imported(memory, answer.replace("\n", line_end)) == facts


@pytest.mark.parametrize(
    "page",
    [
        "Saved memories\n87% full\nSearch memories\n\nLives in Porto.\n\nKeeps bees.\n\nDelete all",
        "You said:\nwhat do you know?\nChatGPT said:\nLives in Porto.\nKeeps bees.\nChatGPT can make mistakes.",
        "markdown\nCopy code\n[2025-01-02] - Lives in Porto.\n[2025-01-03] - Keeps bees.",
        "Personal details\nLives in Porto.\n\nHobbies and interests\nKeeps bees.",
        "| Date | Memory |\n|---|---|\n| 2025-01-02 | Lives in Porto. |\n| 2025-02-03 | Keeps bees. |",
        "## Identity Lives in Porto. ## Hobbies Keeps bees.",
        "## Dislikes\n- None stored.\n## Other\n- Lives in Porto.\n\nKeeps bees.",
    ],
)
async def test_the_furniture_of_a_copied_page_is_left_out(memory, page):
    assert await imported(memory, page) == {"Lives in Porto.", "Keeps bees."}


@pytest.mark.parametrize(
    "notes",
    [
        ["Here is where I grew up: Leeds", "if you want to ping me use @sam", "Let me know when I misspell a word"],
        ["Sam", "she/her", "Lives in Porto.", "Keeps bees."],
        ["Likes tea", "- plays chess"],
        ["My team is 1. FC Köln - the men's side"],
    ],
)
async def test_a_members_own_notes_are_not_taken_for_a_title_or_a_remark(memory, notes):
    assert await imported(memory, "\n".join(notes)) == {note.removeprefix("- ") for note in notes}


async def test_a_heading_does_not_reach_past_its_list(memory):
    assert await imported(memory, "## Dislikes\n- coriander\n\nKeeps bees.") == {"Dislikes: coriander", "Keeps bees."}
