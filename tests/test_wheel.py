"""The wheel, installed away from the checkout. Its dependencies are this environment's, so nothing is fetched."""

import json
import os
import subprocess
import sys
import sysconfig
import venv

from hatchling.builders.wheel import WheelBuilder


def test_an_installed_wheel_saves_and_shows_with_its_locales_and_policies(tmp_path, request):
    (wheel,) = WheelBuilder(str(request.config.rootpath)).build(directory=str(tmp_path), versions=["standard"])
    home = tmp_path / "environment"
    venv.create(home, symlinks=os.name == "posix")
    folders = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    python, privmem = f"{folders['scripts']}/python", f"{folders['scripts']}/privmem"

    def run(*command, check=True):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        return subprocess.run(command, cwd=tmp_path, env=environment, check=check, capture_output=True, text=True)

    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", "--no-compile", wheel)
    # A plain path is searched for modules, but an editable install of the checkout in it stays inert.
    (home / folders["purelib"] / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    assert run(python, "-c", "import privmem; print(privmem.__file__)").stdout.startswith(str(home))

    assert list((home / folders["purelib"]).glob("privmem/reader/trained/*.safetensors"))

    run(privmem, "init")
    run(privmem, "save", "42", "我住在台北")
    run(privmem, "save", "42", "I keep bees")
    facts = json.loads(run(privmem, "show", "42", "--json").stdout)["facts"]
    assert [fact["text"] for fact in facts] == ["我住在台北", "I keep bees"]
    assert (
        "does not store health" in run(privmem, "--policy", "strict", "save", "42", "I have asthma", check=False).stderr
    )
    assert not run(privmem, "policy", "notice", "--locale", "ja").stdout.isascii()
