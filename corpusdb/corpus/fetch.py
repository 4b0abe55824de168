"""The `fetch` command."""

import hashlib
import os
import re
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from urllib.parse import urlsplit

from corpusdb.commands import DropResults, File, Names, Option, command
from corpusdb.commands.options import ReplaceCorpus, SkipBad
from corpusdb.corpus.folders import CorpusFiles
from corpusdb.corpus.gather import gather_archive
from corpusdb.corpus.load import LoadOptions, load_files
from corpusdb.engine.corpora import as_list
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, FormatError, warn
from corpusdb.formats.scratch import scratch_folder
from corpusdb.progress import progress
from corpusdb.result import Result

LATEST_RELEASE = "2.19"
TIMEOUT_SECONDS = 30
RETRY_SECONDS = 2

_BUSY = (429, 502, 503, 504)
_SUD_DRAFTS = "https://github.com/surfacesyntacticud/"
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


class Download(NamedTuple):
    url: str
    archive: Path
    """Where it is kept."""
    is_draft: bool
    """A working repository, whose files may differ from the release's and have no splits."""


class _Failure(Exception):
    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


@command(writes=True)
def fetch(
    store: Store,
    treebank: Annotated[Names, "Such as UD_French-GSD or SUD_Wolof-WTB."],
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
    """Download and load treebanks, or with UD or SUD a whole release.

    Examples:
      corpusdb fetch UD_French-GSD --release 2.14
      corpusdb fetch SUD --release 2.17
    """
    import pooch

    # As a float, release 2.10 would be 2.1.
    if not isinstance(release, str) or not re.fullmatch(r"[rv]?[0-9]+\.[0-9]+", release):
        raise CorpusdbError(f"A release is text such as '2.14', not {release!r}.")
    release = release.lstrip("rv")
    folder = Path(cache or os.environ.get("CORPUSDB_CACHE") or pooch.os_cache("corpusdb"))
    mirror = mirror or os.environ.get("CORPUSDB_MIRROR")
    wanted = {each: _downloads(each, release, mirror, folder) for each in as_list(treebank)}
    if len(wanted) > 1 and (name or sha256):
        raise CorpusdbError("--name and --sha256 are about one treebank: fetch it alone.")
    corpora, notes = [], []
    with ExitStack() as unpacked:
        for each, downloads in wanted.items():
            download, found = _first_good(each, release, downloads, sha256, name, unpacked)
            for files in found:
                files.release = release
            if len(found) == 1 and name is None:
                found[0].name = each
            corpora += found
            checksum = pooch.file_hash(download.archive)
            notes.append(f"The archive is kept at {download.archive}; its SHA-256 is {checksum}.")
            if len(found) == 1:
                notes.append(f"Licence: {found[0].licence or 'not stated in its README'}.")
        if len({files.name for files in corpora}) < len(corpora):
            raise CorpusdbError("A whole release holds its treebanks already: fetch it alone.")
        options = LoadOptions(replace, skip_bad=skip_bad, drop_results=drop_results)
        rows = load_files(store, corpora, options)
    rows.notes += notes
    return rows


def _downloads(treebank: str, release: str, mirror: str | None, folder: Path) -> list[Download]:
    """Best first: a released archive, and one that is kept already."""
    found = []
    for address in addresses(treebank, release):
        url = mirror.rstrip("/") + urlsplit(address).path if mirror else address
        filename = f"{treebank}-{release}-{hashlib.sha256(url.encode()).hexdigest()[:8]}.tgz"
        found.append(Download(url, folder.expanduser() / filename, address.startswith(_SUD_DRAFTS)))
    return sorted(found, key=lambda download: (download.is_draft, not download.archive.exists()))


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
    return [f"https://grew.fr/download/SUD_{release}/{treebank}.tgz", _SUD_DRAFTS + tag]


def _first_good(
    treebank: str,
    release: str,
    downloads: list[Download],
    sha256: str | None,
    name: str | None,
    unpacked: ExitStack,
) -> tuple[Download, list[CorpusFiles]]:
    """The first download that gives a sound archive, and the corpora in it."""
    failures: list[_Failure] = []
    for download in downloads:
        try:
            with progress(f"Downloading {treebank}"):
                _download(download, sha256)
            found = unpacked.enter_context(gather_archive(download.archive, download.url, name))
        except _Failure as failure:
            failures.append(failure)
        except FormatError as error:
            # A damaged download must not be met again.
            download.archive.unlink(missing_ok=True)
            failures.append(_Failure(f"{error}."))
        else:
            if download.is_draft:
                warn(
                    f"{failures[0]} So {treebank} comes from its working repository, whose files "
                    "may differ from the release's, and may have no train, dev and test splits."
                )
            return download, found
    if all(failure.status == 404 for failure in failures):
        whole = treebank.partition("_")[0]
        raise CorpusdbError(
            f"{treebank} was not found in release {release}, at "
            f"{' or '.join(download.url for download in downloads)}. Check its spelling and the "
            "release: treebanks are added and renamed."
            + f" `corpusdb fetch {whole} --release {release}` gets them all."
            * (whole != treebank)
        )
    advice = "Try again, or download it another way and give it to `corpusdb load`."
    raise CorpusdbError("\n".join([*map(str, failures), advice]))


def _download(download: Download, sha256: str | None, retries: int = 1) -> None:
    import pooch
    import requests

    url, archive, _ = download
    pooch.get_logger().setLevel("WARNING")
    downloader: Any = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=1 << 16)
    try:
        if archive.exists() and pooch.hashes.hash_matches(archive, sha256):
            return
        archive.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(archive.parent) as scratch:
            pooch.retrieve(url, sha256, archive.name, scratch, downloader=downloader)
            (scratch / archive.name).replace(archive)
    except requests.HTTPError as error:
        status = error.response.status_code
        if status not in _BUSY or not retries:
            raise _Failure(f"{url} answered {status} {error.response.reason}.", status) from error
        time.sleep(RETRY_SECONDS)
        _download(download, sha256, retries - 1)
    except requests.exceptions.ChunkedEncodingError as error:
        raise _Failure(f"The download of {url} was cut short.") from error
    except requests.RequestException as error:
        raise _Failure(f"Cannot reach {url} ({type(error).__name__}).") from error
    except ValueError as error:
        raise _Failure(f"{url} does not have the SHA-256 {sha256}.") from error
    except OSError as error:
        raise CorpusdbError(f"Cannot keep the download in {archive.parent}: {error}") from error
