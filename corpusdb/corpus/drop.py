"""The `drop` command."""

from typing import Annotated

from corpusdb.commands import DropResults, Option, command
from corpusdb.discourse import storage as discourse
from corpusdb.engine.corpora import Corpus, Names, as_list, select_corpora
from corpusdb.engine.ownership import delete_owned
from corpusdb.engine.store import Store
from corpusdb.engine.views import drop_request
from corpusdb.errors import CorpusdbError
from corpusdb.result import Result
from corpusdb.rules.runs import storage as grammar


@command(writes=True)
def drop(
    store: Store,
    corpus: Annotated[Names, Option(help="A corpus or a glob.", aliases=("--corpus",))] = (),
    *,
    study: Annotated[Names, Option("NAME", "A study, with its rules.")] = (),
    view: Annotated[Names, Option("NAME", "A saved request.")] = (),
    drop_results: DropResults = False,
) -> Result:
    """Remove corpora, studies or saved requests.

    Examples:
      corpusdb drop --study subject-inversion
      corpusdb drop SUD_French-Demo --drop-results
    """
    if not (corpus or study or view):
        raise CorpusdbError("Name a corpus, a --study or a --view to drop.")
    dropped = []
    with store.writing():
        for name in as_list(study):
            grammar.drop_study(store, name)
            dropped.append(("study", name))
        for name in as_list(view):
            drop_request(store, name)
            dropped.append(("view", name))
        for chosen in select_corpora(store, corpus) if corpus else []:
            remove_corpus(store, chosen, drop_results)
            dropped.append(("corpus", chosen.name))
    return Result(["dropped", "name"], dropped)


def refuse_to_lose_results(store: Store, corpus: Corpus) -> None:
    results = grammar.results_on(store, corpus.name) + discourse.results_on(store, corpus.name)
    if results:
        raise CorpusdbError(
            f"Results rest on the sentences of {corpus.name}: {', '.join(results)}. "
            "Add --drop-results to delete them with it."
        )


def remove_corpus(store: Store, corpus: Corpus, drop_results: bool) -> None:
    store.refuse_beside_jobs(f"{corpus.name} cannot be removed")
    if not drop_results:
        refuse_to_lose_results(store, corpus)
    grammar.forget_corpus(store, corpus.name)
    delete_owned(store, corpus=[corpus.name], corpus_id=[corpus.id])
