"""Keeps the tests from the real Discord, even one whose own patch misses."""

import aiohttp
import pytest


@pytest.fixture(autouse=True)
def _no_real_discord(monkeypatch):
    """discord.py makes every connection through aiohttp. No `except Exception` catches pytest's failure."""
    connect = aiohttp.BaseConnector.connect

    async def to_loopback_only(connector, request, *arguments, **keywords):
        if request.url.host != "127.0.0.1":
            pytest.fail(f"A test tried to reach {request.url.host}.")
        return await connect(connector, request, *arguments, **keywords)

    monkeypatch.setattr(aiohttp.BaseConnector, "connect", to_loopback_only)
