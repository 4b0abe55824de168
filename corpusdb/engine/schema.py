"""The schema's version, and the scripts that reach it from nothing or from an older one."""

from importlib.resources import files

from corpusdb.engine.text import script
from corpusdb.errors import CorpusdbError

VERSION = 1


def upgrade_script(version: int) -> str:
    """SQL that brings a database at this version, 0 for an empty one, to VERSION."""
    if version == 0:
        folder = files("corpusdb.sql") / "schema"
        names = sorted(f"schema/{f.name}" for f in folder.iterdir() if f.name.endswith(".sql"))
    else:
        names = [f"migrations/{step}.sql" for step in range(version + 1, VERSION + 1)]
    stamp = f"DELETE FROM corpusdb_format; INSERT INTO corpusdb_format VALUES ({VERSION});"
    return "\n".join([*map(script, names), stamp])


def refuse_newer(path: str, version: int) -> None:
    if version > VERSION:
        raise CorpusdbError(
            f"{path} has format version {version}, from a newer corpusdb; this one reads up to "
            f"version {VERSION}. Upgrade corpusdb."
        )
