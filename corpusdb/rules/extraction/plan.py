"""From a study, options and what is stored, to the jobs that an extraction consists of."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from corpusdb.engine.corpora import Corpus, all_corpora, select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.errors import CorpusdbError
from corpusdb.query.question import parse_any_key
from corpusdb.query.selection import Selection
from corpusdb.request.syntax import META, Feature, read_by, tests_in, underived
from corpusdb.rules.runs.records import Run, in_words
from corpusdb.rules.settings import Options, Settings
from corpusdb.rules.study import Recipe, Study

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Job:
    """One study on one corpus, or on one pool."""

    study: Study
    settings: Settings
    subcorpus: str
    """The choice of sentences, before any split is held out."""
    selection: Selection
    held_out: Selection | None
    is_surveyed: bool = False
    """Whether the caller tells of an empty scope or a constant answer, so that no warning must."""

    @property
    def checksum(self) -> str:
        return "+".join(corpus.checksum for corpus in self.selection.corpora)

    @property
    def corpus(self) -> str:
        return "+".join(corpus.name for corpus in self.selection.corpora)

    @property
    def corpora(self) -> list[Corpus]:
        """Held-out ones included."""
        checked = self.held_out.corpora if self.held_out else ()
        return list(dict.fromkeys(self.selection.corpora + checked))


def plan(
    store: Store,
    study: Study,
    selection: Selection,
    options: Options,
    earlier: Sequence[Run] = (),
    *,
    pool: bool | None = None,
    corpora_are_named: bool = True,
    adds_corpora: bool = False,
) -> list[Job]:
    """`earlier` are stored runs of the study, whose settings hold where no others are given.

    Unless corpora are named they are those of these runs, and with `adds_corpora` the rest too.
    """
    earlier = sorted((run for run in earlier if run.n_s), key=lambda run: run.run)
    known = all_corpora(store)
    stored = {_pool_of(run, known): run for run in earlier}
    recipe, study = study.recipe or Recipe(), replace(study, recipe=None)
    usual = Settings(**recipe.options)
    selection = _as_asked(selection, recipe, corpora_are_named)
    pool = (recipe.pool or None) if pool is None else pool
    held_out = _held_out_corpora(store, usual.under(options).held_out)
    corpora = tuple(corpus for corpus in selection.corpora if corpus not in held_out)
    groups: list[tuple[Corpus, ...]] = [(corpus,) for corpus in corpora]
    if pool:
        groups = [corpora]
    elif earlier and not corpora_are_named:
        read = {name for run in earlier for name in run.corpora}
        kept = [tuple(corpus for corpus in group if corpus not in held_out) for group in stored]
        kept = kept if pool is None else [(corpus,) for group in kept for corpus in group]
        groups = kept + [group for group in groups if adds_corpora and group[0].name not in read]
    elif _is_about_corpora(study) or (pool is None and set(corpora) in map(set, stored)):
        groups = [next((group for group in stored if set(group) == set(corpora)), corpora)]
    jobs = []
    for group in filter(None, dict.fromkeys(groups)):
        part, settings, asked = selection.only(*group), usual, study
        if model := stored.get(group) or next(reversed(earlier), None):
            settings, part = model.settings, replace(part, enhanced=part.enhanced or model.enhanced)
            # Format 1 did not record where a study came from, and named no nodes.
            is_ours = model.definition.from_catalog or not model.definition.nodes
            asked = replace(
                model.definition, name=study.name, from_catalog=study.from_catalog and is_ours
            )
            if group in stored:
                part = replace(part, subcorpus=part.subcorpus or model.subcorpus)
            elif not _can_hold_out(store, settings.held_out, group):
                settings = replace(settings, held_out=None)
        jobs.append(_job(store, asked, part, settings.under(options).completed_by(asked)))
    if jobs:
        return jobs
    if held_out:
        raise CorpusdbError(f"With {options.held_out} held out, no corpus is left to learn from.")
    raise CorpusdbError(
        f"{study.name} was learned on {earlier[0].corpus}, which is not here. "
        "Name a --corpus, or the --spark folder that holds it."
    )


def _as_asked(selection: Selection, recipe: Recipe, corpora_are_named: bool) -> Selection:
    """A study file's corpora, sentences and graph, where the command gives none."""
    here = {corpus.name: corpus for corpus in selection.corpora}
    if recipe.corpus and not corpora_are_named:
        if missing := [name for name in recipe.corpus if name not in here]:
            raise CorpusdbError(
                f"The study is set to run on {missing[0]}, which is not here. Name a --corpus."
            )
        selection = selection.only(*(here[name] for name in recipe.corpus))
    subcorpus = selection.subcorpus or recipe.sentences
    return replace(selection, subcorpus=subcorpus, enhanced=selection.enhanced or recipe.enhanced)


def repeated(
    jobs: Sequence[Job], selection: Selection, options: Options, study: Study
) -> list[str]:
    """Notes on what the jobs take from stored runs, or from the study's file."""
    source = "in the file" if study.recipe else "stored"
    places: dict[str, list[str]] = {}
    for job in jobs:
        said = [in_words(job.subcorpus)] * (job.subcorpus != selection.subcorpus)
        said += ["--enhanced"] * (job.selection.enhanced != selection.enhanced)
        if said := said + job.settings.as_flags(job.study, options):
            places.setdefault(", ".join(said), []).append(job.corpus)
    return [
        f"As {source}{' for ' + ', '.join(corpora) if len(corpora) < len(jobs) else ''}: {said}. "
        "--fresh starts from the defaults."
        for said, corpora in places.items()
    ]


def name_apart(corpus: Corpus) -> str:
    """For a corpus on Spark, if the database knows another of the same name."""
    return f"{corpus.name}@{corpus.checksum[:8]}"


def _job(store: Store, study: Study, chosen: Selection, settings: Settings) -> Job:
    chosen = replace(chosen, unit=settings.unit, is_pool=len(chosen.corpora) > 1)
    name, training, checking = settings.held_out, chosen, None
    others = _held_out_corpora(store, name)
    if len({corpus.scheme for corpus in (*chosen.corpora, *others)}) > 1:
        raise CorpusdbError(
            "UD and SUD corpora cannot be pooled: the same request means different things in "
            "each. Choose corpora of one scheme with --corpus."
        )
    if others:
        checking = Selection(tuple(others), enhanced=chosen.enhanced, unit=chosen.unit)
    elif name:
        if not _can_hold_out(store, name, chosen.corpora):
            raise CorpusdbError(
                f"{chosen.corpora[0].name} needs a {name} split and another to hold it out."
            )
        # A choice of splits says what to learn from, and does not empty the one held out.
        unsplit = re.sub(r"global \{ split = [^}]*\}", "", chosen.subcorpus).strip()
        training = chosen.without("split", name)
        checking = replace(chosen, subcorpus=unsplit).within("split", [name])
    return Job(study, settings, chosen.subcorpus, training, checking)


def _pool_of(run: Run, known: Sequence[Corpus]) -> tuple[Corpus, ...]:
    """The corpora that a run learned from, or none if some are not among those known."""
    names = {name: c for c in known for name in (c.name, name_apart(c))}
    return tuple(names[name] for name in run.pooled) if names.keys() >= set(run.pooled) else ()


def _held_out_corpora(store: Store, name: str | None) -> list[Corpus]:
    return select_corpora(store, name) if name and name not in SPLITS else []


def _can_hold_out(store: Store, name: str | None, corpora: Sequence[Corpus]) -> bool:
    if name not in SPLITS:
        others = _held_out_corpora(store, name)
        return all(a != b and a.scheme == b.scheme for a in others for b in corpora)
    chosen = among("corpus_id", [corpus.id for corpus in corpora])
    splits = store.column(f"SELECT DISTINCT split FROM sentences WHERE {chosen}")
    return name in splits and len(splits) > 1


def _is_about_corpora(study: Study) -> bool:
    """Whether Q is which corpus or language an occurrence is from, which takes several at once."""
    asked = (read_by(parse_any_key(text)) for text in study.conclusion.values())
    terms = {test.term for clauses in asked for c in underived(clauses) for test in tests_in(c)}
    return bool(terms & {Feature(META, ("corpus",)), Feature(META, ("language",))})
