"""An editable install finds every file, so only this notices one that a wheel would lack."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]


def folder_of(package):
    return ROOT / SETTINGS["package-dir"].get(package, package.replace(".", "/"))


def test_a_wheel_holds_every_file():
    listed = {path for name in SETTINGS["packages"] for path in folder_of(name).glob("*.py")}
    for name, globs in SETTINGS["package-data"].items():
        listed.update(path for glob in globs for path in folder_of(name).glob(glob))
    files = {
        path
        for name in SETTINGS["package-dir"]
        for path in folder_of(name).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert len(files) > 100
    assert files - listed == set()
