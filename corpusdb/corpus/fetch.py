"""The `fetch` command."""

import os
import re
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from corpusdb.commands import DropResults, File, Option, command
from corpusdb.commands.options import ReplaceCorpus, SkipBad
from corpusdb.corpus.gather import gather_archive
from corpusdb.corpus.load import load_files
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, FormatError
from corpusdb.progress import progress
from corpusdb.result import Result

LATEST_RELEASE = "2.19"
TIMEOUT_SECONDS = 30

_TREEBANK = re.compile(r"([mp]?S?UD)_\w+-\w+", re.ASCII)
# The address of a whole UD release cannot be computed from its number.
_HANDLES = {
    "2.12": 5150,
    "2.13": 5287,
    "2.14": 5502,
    "2.15": 5787,
    "2.16": 5901,
    "2.17": 6036,
    "2.18": 6149,
    "2.19": 6316,
}


@command(writes=True)
def fetch(
    store: Store,
    treebank: str,
    *,
    release: Annotated[str, Option("NUMBER", "Such as 2.14.")] = LATEST_RELEASE,
    name: Annotated[str | None, "The corpus's name. Default: the treebank's."] = None,
    sha256: Annotated[str | None, Option("HEX", "Refuse an archive with another checksum.")] = None,
    mirror: Annotated[
        str | None, Option("URL", "Ask this server instead. Default: $CORPUSDB_MIRROR.")
    ] = None,
    cache: Annotated[
        File | None,
        Option("FOLDER", "For the archives. Default: $CORPUSDB_CACHE, else your cache."),
    ] = None,
    replace: ReplaceCorpus = False,
    skip_bad: SkipBad = False,
    drop_results: DropResults = False,
) -> Result:
    """Download and load a treebank, or with UD or SUD a whole release.

    Examples:
      corpusdb fetch UD_French-GSD --release 2.14
      corpusdb fetch SUD --release 2.17
    """
    import pooch

    # As a float, release 2.10 would be 2.1.
    if not isinstance(release, str) or not re.fullmatch(r"[rv]?[0-9]+\.[0-9]+", release):
        raise CorpusdbError(f"A release is text such as '2.14', not {release!r}.")
    release = release.lstrip("rv")
    urls = addresses(treebank, release)
    if mirror := mirror or os.environ.get("CORPUSDB_MIRROR"):
        urls = [mirror.rstrip("/") + urlsplit(url).path for url in urls]
    folder = Path(cache or os.environ.get("CORPUSDB_CACHE") or pooch.os_cache("corpusdb"))
    url, archive = _download(treebank, release, urls, folder.expanduser(), sha256)
    try:
        with gather_archive(archive, url, name) as found:
            for files in found:
                files.release = release
            if len(found) == 1 and name is None:
                found[0].name = treebank
            rows = load_files(
                store, found, replace=replace, skip_bad=skip_bad, drop_results=drop_results
            )
    except FormatError as error:
        # A damaged download must not be met again.
        if error.file == url:
            archive.unlink(missing_ok=True)
        raise
    rows.notes.append(
        f"The archive is kept at {archive}; its SHA-256 is {pooch.file_hash(archive)}."
    )
    if len(found) == 1:
        rows.notes.append(f"Licence: {found[0].licence or 'not stated in its README'}.")
    return rows


def addresses(treebank: str, release: str) -> list[str]:
    """Where it may be, best first.

    >>> addresses("SUD", "2.14")
    ['https://grew.fr/download/sud-treebanks-v2.14.tgz']
    """
    whole = f"{treebank.lower()}-treebanks-v{release}.tgz"
    if treebank.upper() == "UD":
        if release not in _HANDLES:
            raise CorpusdbError(
                f"The address of all of UD is known for releases {', '.join(_HANDLES)}. "
                "For another, download the archive and give it to `corpusdb load`."
            )
        return [
            f"https://lindat.mff.cuni.cz/repository/{way}/handle/11234/1-{_HANDLES[release]}/{whole}"
            for way in ("server/api/core/bitstreams", "xmlui/bitstream")
        ]
    if treebank.upper() in ("SUD", "MSUD", "PSUD"):
        return [f"https://grew.fr/download/{whole}"]
    if not (named := _TREEBANK.fullmatch(treebank)):
        raise CorpusdbError(
            f"{treebank} is not a treebank's name. Write one like UD_French-GSD or SUD_Wolof-WTB, "
            "or UD or SUD for a whole release."
        )
    tag = f"{treebank}/archive/refs/tags/r{release}.tar.gz"
    if named[1] == "UD":
        return [f"https://github.com/UniversalDependencies/{tag}"]
    # Only treebanks that are annotated in SUD have a repository; the others are converted.
    return [
        f"https://github.com/surfacesyntacticud/{tag}",
        f"https://grew.fr/download/SUD_{release}/{treebank}.tgz",
    ]


def _download(
    treebank: str, release: str, urls: list[str], cache: Path, sha256: str | None
) -> tuple[str, Path]:
    import hashlib

    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    paths = {
        url: cache / f"{treebank}-{release}-{hashlib.sha256(url.encode()).hexdigest()[:8]}.tgz"
        for url in urls
    }
    for url in sorted(urls, key=lambda url: not paths[url].exists()):
        try:
            with progress(f"Downloading {treebank}"):
                downloader: Any = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=1 << 16)
                pooch.retrieve(url, sha256, paths[url].name, cache, downloader=downloader)
            return url, paths[url]
        except requests.HTTPError as error:
            if (status := error.response.status_code) != 404:
                raise CorpusdbError(f"{url} answered {status} {error.response.reason}.") from error
        except requests.exceptions.ChunkedEncodingError as error:
            raise CorpusdbError(f"The download of {url} was cut short. Try again.") from error
        except requests.RequestException as error:
            raise CorpusdbError(
                f"Cannot download {url} ({type(error).__name__}). Check the connection, or "
                "download it another way and give it to `corpusdb load`."
            ) from error
        except ValueError as error:
            raise CorpusdbError(f"{url} does not have the SHA-256 {sha256}.") from error
        except OSError as error:
            raise CorpusdbError(f"Cannot keep the download in {cache}: {error}") from error
    raise CorpusdbError(
        f"{treebank} was not found in release {release}, at {' or '.join(urls)}. Check its "
        "spelling and the release: treebanks are added and renamed."
    )
