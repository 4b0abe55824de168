"""Options that several commands share."""

from dataclasses import dataclass
from typing import Annotated

from corpusdb.commands.parameter import Files, Names, Option, Pairs

Corpora = Annotated[Names, Option("NAME", "A corpus or a glob. Default: all.")]
Languages = Annotated[
    Names, Option("NAME", "Only this language, by name or code, or this family or genus.")
]
Explain = Annotated[bool, "Give the SQL instead of running it."]
Unit = Annotated[
    str | None,
    Option("KEY", "What is independent: a key such as speaker, block or none. Default: document."),
]
Against = Annotated[
    Names, Option("PART", "Rank by keyness against a corpus, KEY=VALUE sentences or the rest.")
]
ReplaceCorpus = Annotated[bool, "Replace different data under the same name."]
SkipBad = Annotated[bool, "Load the good sentences, and keep the rest in rejected_sentences."]
DropResults = Annotated[bool, "Also delete the rules and predictions that rest on the corpus."]


@dataclass(frozen=True)
class Where:
    """The options that choose sentences. Each takes names or globs, one or several."""

    corpus: Corpora = None
    language: Languages = None
    split: Annotated[Names, Option("NAME", "Only train, dev or test.")] = None
    file: Annotated[Names, Option("GLOB", "Only these files.")] = None
    document: Annotated[Names, Option("GLOB", "Only these documents.")] = None
    meta: Annotated[Pairs, Option("KEY=VALUE", "Only sentences with this metadata.")] = None
    enhanced: Annotated[bool, "Use Grew's graph, with enhanced edges and empty nodes."] = False

    @property
    def names_corpora(self) -> bool:
        return bool(self.corpus or self.language)


@dataclass(frozen=True)
class Spark:
    """The options that have Spark run a command."""

    spark: Annotated[
        Files, Option("FOLDER", "Have Spark read this Parquet export, not the database.")
    ] = None
    master: Annotated[str | None, Option("URL", "The Spark master. Default: local[2].")] = None
