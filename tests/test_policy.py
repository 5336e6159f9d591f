import pytest

from privmem import SetupError
from privmem.config.policy import load_policy


def policy_from(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "policy.toml"
    path.write_text(text, encoding=encoding)
    return load_policy(path)


def test_the_defaults_are_the_documented_ones():
    policy = load_policy()
    retention = policy.retention
    assert (retention.inactive_days, retention.retired_days, retention.log_days) == (730, 7, 365)
    assert (retention.departed_server_days, policy.model.deadline_seconds) == (30, 10)
    assert (policy.model.consent, policy.screen.sensitive) == ("ask", "private")
    assert load_policy("strict").screen.sensitive == "refuse"


def test_a_file_overrides_key_by_key_even_with_a_byte_order_mark(tmp_path):
    policy = policy_from(tmp_path, "[retention]\r\nlog_days = 30\r\n", "utf-8-sig")
    assert (policy.retention.log_days, policy.retention.inactive_days) == (30, 730)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[retention]\ninactive_day = 5", "retention.inactive_day is not .* nearest is retention.inactive_days"),
        ("[retension]\nlog_days = 5", "retension is not .* nearest is retention"),
        ("[limits]\nlog_days = 5", "nearest is retention.log_days"),
        ('consent = "assume"', "nearest is model.consent"),
        ('[screen]\nsensitive = "privat"', "screen.sensitive has a bad value: should be 'private', 'refuse' or"),
        ("[retention]\ninactive_days = 0", "retention.inactive_days has a bad value"),
        ("[retention]\ninactive_days = true", "retention.inactive_days has a bad value"),
        ("limits = 5", r"limits must be a section"),
        ("[limits", "not valid UTF-8 TOML"),
    ],
)
def test_a_mistake_names_the_key_and_the_nearest_valid_one(tmp_path, text, message):
    with pytest.raises(SetupError, match=message):
        policy_from(tmp_path, text)


def test_an_unknown_name_lists_the_shipped_policies():
    with pytest.raises(SetupError, match="default, strict"):
        load_policy("stirct")
