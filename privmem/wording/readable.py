"""The text copy of an export: the same contents, for a person to read."""

from collections.abc import Callable
from datetime import date
from functools import cache, partial

from privmem.records.facts import DM, EVERYWHERE, KINDS, UNDATED
from privmem.transfer.export import Export, ExportedEntry, ExportedFact, decode
from privmem.wording import ENGLISH, moment, one_line, role_name, say

FIRST_LINE = "# privmem"

ServerName = Callable[[int], str | None]
PlaceName = Callable[[str], str]


def readable_export(export_json: bytes, locale: str = ENGLISH, server_name: ServerName = lambda _: None) -> str:
    """Put what `Memory.export` returned into words. A place that `server_name` does not know goes by its id."""
    export = decode(export_json)
    words, name = partial(say, locale), cache(partial(_place, locale=locale, server_name=server_name))
    sections = {f"kind-{kind}": [_fact(f, locale, name) for f in export.facts if f.kind == kind] for kind in KINDS} | {
        "retired-title": [_fact(fact, locale, name) for fact in export.retired],
        "settings-title": _settings(export, locale, name),
        "copy-activity": _activity(export, locale, name),
        "notice-kept": _retention(export, locale),
        "notice-shared": _recipients(export, locale),
        "log-title": [_entry(entry, locale, name) for entry in export.access_log],
    }
    lines = [FIRST_LINE, "", words("copy-intro", user=one_line(export.user), at=moment(export.exported_at))]
    if export.display_name:
        lines.append(f"{words('copy-display-name')} {one_line(export.display_name)}")
    for heading, items in sections.items():
        if items:
            lines += ["", f"## {words(heading)}", *(f"- {item}" for item in items)]
    return "\n".join(lines) + "\n"


def _fact(fact: ExportedFact, locale: str, name: PlaceName) -> str:
    details = [name(fact.place)]
    if fact.said_at.year > UNDATED.year:
        details.append(say(locale, "copy-said", at=moment(fact.said_at)))
    if fact.expires_at:
        details.append(say(locale, "fact-until", at=moment(fact.expires_at)))
    if fact.retired_at:
        details.append(say(locale, "copy-replaced", at=moment(fact.retired_at)))
    if fact.learned:
        details.append(say(locale, "fact-learned"))
    if fact.sensitive:
        details.append(say(locale, "copy-sensitive"))
    return f"{one_line(fact.text)}\n  ({' · '.join(details)})"


def _place(place: str, locale: str, server_name: ServerName) -> str:
    if place in (DM, EVERYWHERE):
        return say(locale, f"place-{place}")
    if not place.isdigit():
        return place
    return one_line(server_name(int(place)) or say(locale, "copy-place", id=place))


def _settings(export: Export, locale: str, name: PlaceName) -> list[str]:
    settings, words = export.settings, partial(say, locale)
    place = name(settings.default_place) if settings.default_place else words("place-where-said")
    lines = [words("settings-paused" if settings.paused else "settings-active"), words("settings-place", place=place)]
    if settings.learning:
        lines.append(words("settings-learning-on"))
    if settings.model_consent is not None:
        lines.append(words("settings-model-on" if settings.model_consent else "settings-model-off"))
    return [line.replace("**", "") for line in lines]  # The bold is for Discord.


def _activity(export: Export, locale: str, name: PlaceName) -> list[str]:
    def active(place: str, day: date) -> str:
        return f"{day} · {name(place)}"

    last = export.activity.last_active
    overall = [say(locale, "copy-last-active", day=str(last))] if last else []
    return overall + [active(place, day) for place, day in export.activity.last_active_in.items()]


def _retention(export: Export, locale: str) -> list[str]:
    retention = export.retention
    days = {
        "inactive": retention.inactive_days,
        "retired": retention.retired_days,
        "departed": retention.departed_server_days,
        "log": retention.log_days,
        "backups": retention.backup_days,
    }
    return [say(locale, f"notice-kept-{what}", days=count) for what, count in days.items() if count]


def _recipients(export: Export, locale: str) -> list[str]:
    recipients, words = export.recipients, partial(say, locale)
    chat_model, contact = recipients.chat_model, recipients.operator_contact
    models = ", ".join(recipients.merge_models)
    return [
        words("notice-chat-model", model=chat_model) if chat_model else words("notice-chat-model-unknown"),
        words("copy-merge-models", models=models) if models else words("notice-merge-none"),
        words("notice-contact", contact=contact) if contact else words("notice-contact-unknown"),
    ]


def _entry(entry: ExportedEntry, locale: str, name: PlaceName) -> str:
    action = say(locale, f"action-{entry.action}") + (f" ×{entry.count}" if entry.count > 1 else "")
    parts = [moment(entry.at), entry.model or role_name(locale, entry.role), action]
    return " · ".join([*parts, name(entry.place)] if entry.place else parts)
