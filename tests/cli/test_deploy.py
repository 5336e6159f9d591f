"""The command lines in deploy/ are ones that privmem takes, and the health check asks where they answer."""

import re
from pathlib import Path

import pytest
import typer

from privmem.cli.app import build

DEPLOY = Path(__file__).parents[2] / "deploy"


def options_in(name):
    (line,) = re.findall(r"(?:^CMD|command:|^ExecStart=\S+) (.*)", (DEPLOY / name).read_text(), re.MULTILINE)
    command, *words = re.findall(r"[\w.-]+", line)
    return typer.main.get_command(build()).commands[command].make_context(command, words).params


@pytest.mark.parametrize(("name", "option"), [("Dockerfile", "health_port"), ("compose.yaml", "port")])
def test_each_container_answers_the_images_health_check(name, option):
    assert f"127.0.0.1:{options_in(name)[option]}/healthz" in (DEPLOY / "Dockerfile").read_text()


def test_the_two_units_can_run_together():
    assert options_in("privmem.service")["health_port"] != options_in("privmem-serve.service")["port"]
