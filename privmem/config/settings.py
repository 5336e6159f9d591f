"""Where privmem's parts are: the keywords of `Memory.open`, then `PRIVMEM_` variables, then the config file."""

import difflib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

import platformdirs
from pydantic import Field, PrivateAttr, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from privmem.config.file import VARIABLE, config_path, config_text, expanded, read_config
from privmem.config.policy import SHIPPED, Line, Policy, load_policy
from privmem.errors import SetupError

_PREFIX = "PRIVMEM_"
_KEY_SOURCES = frozenset(("key_file", "key", "key_command"))
_SILENCES = {"data_dir": ("database_url",), "key_file": ("key", "key_command")}
_SWITCH = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)


def default_data_dir() -> Path:
    # A subfolder, because on macOS and Windows the data and config folders are the same one.
    return platformdirs.user_data_path("privmem", appauthor=False) / "store"


def default_key_file() -> Path:
    return platformdirs.user_config_path("privmem", appauthor=False) / "root.key"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=_PREFIX, env_ignore_empty=True, hide_input_in_errors=True, protected_namespaces=()
    )

    data_dir: Path = Field(default_factory=default_data_dir)
    database_url: SecretStr | None = None
    key_file: Path | None = None
    key: SecretStr | None = None
    key_command: SecretStr | None = None
    policy: str | Path | None = None
    contact: Line | None = None
    """Takes the place of the policy's `notice.contact`, so that a shipped policy can be used as it is."""
    model: Any = Field(default=None, repr=False)
    model_url: SecretStr | None = None
    model_api_key: SecretStr | None = None
    embeddings: bool | str | Path | None = None
    """`None` is on if the reader is."""
    reader: bool | str | Path | None = None
    backup_dir: Path | None = None
    chat_model: str | None = None
    chat_model_url: SecretStr | None = None
    chat_model_api_key: SecretStr | None = None
    chat_persona: str | None = None

    _config_file: Path | None = PrivateAttr(None)
    _other_variables: dict[str, str] = PrivateAttr(default_factory=dict)

    @property
    def chat_model_label(self) -> str | None:
        """From the settings alone, so that a notice or an export needs neither the model's library nor its key."""
        if not self.chat_model:
            return None
        if url := reveal(self.chat_model_url):
            return model_label(self.chat_model.strip(), url, "")
        provider, _, name = self.chat_model.strip().partition(":")
        return model_label(name or provider, os.environ.get(f"{provider.partition('-')[0].upper()}_BASE_URL"), provider)

    @property
    def config_file(self) -> Path | None:
        """The file that these settings were completed from."""
        return self._config_file

    @property
    def other_variables(self) -> dict[str, str]:
        """That file's lines for other programs, such as `DISCORD_TOKEN` and a model provider's key."""
        return self._other_variables

    @classmethod
    def resolve(cls, **keywords: object) -> Self:
        """As `without_file`, completed from the config file unless they name another store than it does."""
        ours, path = cls.without_file(**keywords), config_path()
        given = ours.model_fields_set
        try:
            variables = read_config(path)
        except OSError as error:
            if not os.environ.get(VARIABLE) and ("data_dir" in given or not os.path.lexists(path)):
                return ours
            hint = "Run this as the file's owner" if os.path.lexists(path) else "Run `privmem init`"
            problem = f"The config file {path} cannot be read ({error.strerror})."
            raise SetupError(f"{problem} {hint}, or point {VARIABLE} at another.") from None
        theirs = _settings_in(variables, path)
        if ours._is_other_store_than(theirs):
            return ours
        no_key = dict.fromkeys(_KEY_SOURCES if given & _KEY_SOURCES else ())
        settings = cls._checked(theirs | no_key | {name: getattr(ours, name) for name in given})
        settings._config_file = path
        settings._other_variables = {name: text for name, text in variables.items() if not name.startswith(_PREFIX)}
        return settings

    @classmethod
    def without_file(cls, **keywords: object) -> Self:
        """Keywords that are not `None` win, and silence the variables that compete with them."""
        given = {name: value for name, value in keywords.items() if value is not None}
        return cls._checked({rival: None for name in given for rival in _SILENCES.get(name, ())} | given)

    @staticmethod
    def config_path() -> Path:
        return config_path()

    @classmethod
    def misspellings(cls, variables: Iterable[str]) -> Iterator[str]:
        """A sentence for each `PRIVMEM_` name that is no setting."""
        known = [VARIABLE, *(_PREFIX + name.upper() for name in cls.model_fields)]
        for name in variables:
            if name.startswith(_PREFIX) and name not in known:
                yield f"{name} is not a setting. The nearest is {difflib.get_close_matches(name, known, 1, 0)[0]}."

    @classmethod
    def _checked(cls, values: dict[str, Any]) -> Self:
        try:
            return cls(**values)
        except ValueError as error:
            raise SetupError(f"A setting has the wrong type. {error}") from None

    def _is_other_store_than(self, theirs: dict[str, Any]) -> bool:
        """Another store must not get this one's backup folder, policy or bot."""
        given, folder = self.model_fields_set, theirs.get("data_dir", default_data_dir())
        is_elsewhere = "data_dir" in given and self.data_dir.resolve() != folder.resolve()
        return is_elsewhere or ("database_url" in given and bool(self.database_url) != ("database_url" in theirs))

    @property
    def would_hide_default_store(self) -> bool:
        """Whether a config file of these would lead commands away from a store that they find without one."""
        return not os.environ.get(VARIABLE) and default_data_dir().exists() and self._is_other_store_than({})

    def as_config(self, discord_token: str) -> str:
        """The text of a config file that gives these settings. The root key itself is never among them."""
        values = {name: value for name, value in self if name != "key" and value is not None}
        if self.policy and self.policy not in SHIPPED:
            values["policy"] = expanded(self.policy).absolute()
        variables = {_PREFIX + name.upper(): _as_text(value) for name, value in values.items()}
        return config_text(variables | ({"DISCORD_TOKEN": discord_token} if discord_token else {}))

    def load_policy(self) -> Policy:
        policy = load_policy(self.policy)
        notice = policy.notice.model_copy(update={"contact": self.contact or policy.notice.contact})
        return policy.model_copy(update={"notice": notice})

    @field_validator("data_dir", "key_file", "backup_dir")
    @classmethod
    def _anchor(cls, path: Path | None) -> Path | None:
        return path and expanded(path).absolute()

    @field_validator("model")
    @classmethod
    def _split_names(cls, model: object) -> object:
        return [name.strip() for name in model.split(",") if name.strip()] if isinstance(model, str) else model

    @field_validator("chat_model_url")
    @classmethod
    def _check_url(cls, url: SecretStr | None) -> SecretStr | None:
        """Without a host, a password in it would pass for part of the path, and be printed in the notice."""
        with suppress(ValueError):  # Which would quote the password.
            if not url or urlsplit(url.get_secret_value()).hostname:
                return url
        raise ValueError("it must be an http or https address, like http://localhost:11434/v1")

    @field_validator("embeddings", "reader")
    @classmethod
    def _read_switch(cls, value: bool | str | Path | None) -> bool | str | Path | None:
        return _SWITCH.get(value.lower(), value) if isinstance(value, str) else value


def _settings_in(variables: dict[str, str], path: Path) -> dict[str, Any]:
    """A relative path starts at the file's folder, so that the working folder cannot choose another store."""
    if problem := next(Settings.misspellings(variables), None):
        raise SetupError(f"The config file {path} cannot be used. {problem}")
    values: dict[str, Any] = {
        name: text for name in Settings.model_fields if (text := variables.get(_PREFIX + name.upper()))
    }
    for name in values.keys() & {"data_dir", "key_file", "backup_dir", "policy"}:
        if name != "policy" or values[name] not in SHIPPED:
            values[name] = path.parent / expanded(values[name])
    return values


def _as_text(value: object) -> str:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    return ",".join(value) if isinstance(value, list) else str(value)


def model_label(name: str, url: str | None, provider: str) -> str:
    """How members are told of a model. It holds no password."""
    parts = urlsplit(url or "")
    where = parts.netloc.rpartition("@")[2] + parts.path.rstrip("/") or provider
    if name.lower().endswith(("-cloud", ":cloud")):  # Ollama forwards these, wherever it runs itself.
        return f"{name} at ollama.com, by way of {where}"
    return f"{name} at {where}"


def reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
