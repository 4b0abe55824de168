"""What the manual's examples suppose that the reader has: files, loaded corpora, a server."""

import contextlib
import io
import re
import shutil
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import openpyxl
from samples import DEMO, write

UD = DEMO.parent / "discourse" / "demo_discourse"


def _loading(path, *names):
    return "\n".join(f"corpusdb load '{path}' --name {name} --language fr" for name in names)


DEMO_ONLY = ("corpusdb demo",)
TREEBANKS = (*DEMO_ONLY, "corpusdb load SUD_French-GSD SUD_Wolof-WTB UD_French-GSD")
FIELDWORK = (*DEMO_ONLY, "corpusdb load fieldwork --name Fieldwork")
ATTACHED = (
    *FIELDWORK,
    "corpusdb attach speakers.xlsx\ncorpusdb derive genre document --corpus demo_text",
)
EVALUATED = (*DEMO_ONLY, "corpusdb discourse evaluate --implicit off --system ManOnly --seeds 1")
PARSED = (*TREEBANKS, _loading("parsed.conllu", "Parsed", "GSD-2.14", "GSD-2.17"))
NAMED = (*DEMO_ONLY, _loading(UD, "fra.sdrt.annodis", "spa.rst.sctb", "eng.pdtb.gentle"))
MINED = (*NAMED, "corpusdb discourse mine --corpus demo_text")
RAW = (*DEMO_ONLY, _loading(UD.parent / "demo_text", "Wikipedia", "Articles"))
# By the words in which a page says what it needs.
FOR_PAGES = {"several treebanks are loaded": TREEBANKS, "after `corpusdb demo`": DEMO_ONLY}
FOR_HELP = {
    "attach": FIELDWORK,
    "compare": TREEBANKS,
    "demo": (),
    "derive": FIELDWORK,
    "detach": ATTACHED,
    "diff": PARSED,
    "discourse confusions": EVALUATED,
    "discourse diagnose": MINED,
    "discourse drop": EVALUATED,
    "discourse evaluate": NAMED,
    "discourse mine": RAW,
    "discourse predict": (*RAW, "corpusdb discourse train four-way"),
    "discourse scores": EVALUATED,
    "discourse train": MINED,
    "extract": ("corpusdb load SUD_French-GSD",),
    "plot": TREEBANKS,
    "report": TREEBANKS,
}
CUPT = """# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE
1\tTake\ttake\tVERB\t_\t_\t0\troot\t_\t_\t1:LVC.full
2\twalks\twalk\tNOUN\t_\t_\t1\tobj\t_\t_\t1

1\tSleep\tsleep\tVERB\t_\t_\t0\troot\t_\t_\t*

"""
LEXCONN = """<liste>
<connecteur cat="cco" relations="contrast"><forme>mais</forme></connecteur>
<connecteur cat="cco" relations="explanation"><forme>car</forme></connecteur>
<connecteur cat="adv" relations="result"><forme>donc</forme></connecteur>
<connecteur cat="adv" relations="continuation"><forme>de plus</forme></connecteur>
</liste>"""


def write_files(folder):
    """Each treebank is a copy of one in the demo."""
    for split in ("train", "test"):
        [sud], [ud] = (each.glob(f"*{split}.conllu") for each in (DEMO, UD))
        for name in ("SUD_French-GSD", "SUD_Wolof-WTB", "fieldwork", "crawl/part1", "crawl/part2"):
            text = sud.read_text("utf-8").replace("# genre = letter", "# speaker = Ana\n# age = 34")
            write(folder / name / f"{split}.conllu", text)
        write(folder / "UD_French-GSD" / f"{split}.conllu", ud.read_text("utf-8"))
    shutil.copy(ud, folder / "parsed.conllu")
    (folder / "ud-treebanks-v2.14.tgz").write_bytes(_packed(ud, "ud/UD_Welsh-CCG/test.conllu"))
    write(folder / "news.conllu", ud.read_text("utf-8") + "1\tshort\n\n")
    write(folder / "en_parseme.cupt", CUPT)
    write(folder / "Lexconn.xml", LEXCONN)
    write(folder / "languages.csv", "code,area\nfr,Eurasia\nwo,Africa\n")
    write(folder / "wals.csv", "code,feature,value\nfr,83A,VO\nwo,83A,VO\n")
    write(folder / "speakers.csv", "speaker,gender\nAna,f\n")
    write(folder / "texts.csv", "title,register\nconseil,news\n")
    book = openpyxl.Workbook()
    for row in (["speaker", "gender"], ["Ana", "f"]):
        book.active.append(row)
    book.save(folder / "speakers.xlsx")


def _packed(path, name):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz", compresslevel=1) as archive:
        archive.add(path, name)
    return data.getvalue()


@contextlib.contextmanager
def mirror(data):
    """A server on loopback for `fetch`. It has the real treebanks, or with no `data` the demo's."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            named = re.search(r"S?UD_[A-Z]\w+-\w+", self.path)
            name = named[0] if named else "SUD_Welsh-CCG"
            folder = data and data / "treebanks" / name.replace("-EWT", "-EWT-full")
            self.send_response(200)
            self.end_headers()
            self.wfile.write(_packed(folder or DEMO, name))

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
