"""The memory that a Discord bot can be trusted with."""

from privmem.errors import DamagedRecord, PrivmemError, Refused, SetupError, StoreUnavailable
from privmem.facts import Fact, Kind, Place
from privmem.memory import Memory
from privmem.profile import Profile, UserDataResponse
from privmem.results import Change, JobReport, LogEntry, PersonSettings, Receipt, Stats, Verification
from privmem.subjects import Channel, Server

__all__ = [
    "Change",
    "Channel",
    "DamagedRecord",
    "Fact",
    "JobReport",
    "Kind",
    "LogEntry",
    "Memory",
    "PersonSettings",
    "Place",
    "PrivmemError",
    "Profile",
    "Receipt",
    "Refused",
    "Server",
    "SetupError",
    "Stats",
    "StoreUnavailable",
    "UserDataResponse",
    "Verification",
]
