"""Where privmem's parts are: the keywords of `Memory.open`, with `PRIVMEM_` variables behind them."""

import os
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

import platformdirs
from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from privmem.errors import SetupError

_SILENCES = {"data_dir": ("database_url",), "key_file": ("key", "key_command")}
_SWITCH = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)


def default_data_dir() -> Path:
    # A subfolder, because on macOS and Windows the data and config folders are the same one.
    return platformdirs.user_data_path("privmem", appauthor=False) / "store"


def default_key_file() -> Path:
    return platformdirs.user_config_path("privmem", appauthor=False) / "root.key"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PRIVMEM_", env_ignore_empty=True, hide_input_in_errors=True, protected_namespaces=()
    )

    data_dir: Path = Field(default_factory=default_data_dir)
    database_url: SecretStr | None = None
    key_file: Path | None = None
    key: SecretStr | None = None
    key_command: SecretStr | None = None
    policy: str | Path | None = None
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

    @property
    def chat_model_label(self) -> str | None:
        """From the settings alone, so that a notice or an export needs neither the model's library nor its key."""
        if not self.chat_model:
            return None
        if url := reveal(self.chat_model_url):
            return model_label(self.chat_model.strip(), url, "")
        provider, _, name = self.chat_model.strip().partition(":")
        return model_label(name or provider, os.environ.get(f"{provider.partition('-')[0].upper()}_BASE_URL"), provider)

    @classmethod
    def resolve(cls, **keywords: object) -> Self:
        """Keywords that are not `None` win, and silence the variables that compete with them."""
        given: dict[str, Any] = {name: value for name, value in keywords.items() if value is not None}
        silenced: dict[str, Any] = {rival: None for name in given for rival in _SILENCES.get(name, ())}
        try:
            return cls(**silenced | given)
        except ValueError as error:
            raise SetupError(f"A setting has the wrong type. {error}") from None

    @field_validator("data_dir", "key_file", "backup_dir")
    @classmethod
    def _anchor(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()

    @field_validator("model")
    @classmethod
    def _split_names(cls, model: object) -> object:
        return [name.strip() for name in model.split(",") if name.strip()] if isinstance(model, str) else model

    @field_validator("chat_model_url")
    @classmethod
    def _check_url(cls, url: SecretStr | None) -> SecretStr | None:
        """Without a host, a password in it would pass for part of the path, and be printed in the notice."""
        if url and not urlsplit(url.get_secret_value()).hostname:
            raise ValueError("it must be an http or https address, like http://localhost:11434/v1")
        return url

    @field_validator("embeddings", "reader")
    @classmethod
    def _read_switch(cls, value: bool | str | Path | None) -> bool | str | Path | None:
        return _SWITCH.get(value.lower(), value) if isinstance(value, str) else value


def model_label(name: str, url: str | None, provider: str) -> str:
    """How members are told of a model. It holds no password."""
    parts = urlsplit(url or "")
    where = parts.netloc.rpartition("@")[2] + parts.path.rstrip("/") or provider
    if name.lower().endswith(("-cloud", ":cloud")):  # Ollama forwards these, wherever it runs itself.
        return f"{name} at ollama.com, by way of {where}"
    return f"{name} at {where}"


def reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
