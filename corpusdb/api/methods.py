"""The commands as methods. Written by tests/command_reference.py: edit the commands instead."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from pandas import DataFrame

    from corpusdb.render.figures import Plot
    from corpusdb.render.trees import Tree
    from corpusdb.rules.export import Matrix
    from corpusdb.rules.runs.records import Run

Names = str | Iterable[str] | None
File = str | PathLike[str]
Files = File | Iterable[File] | None


class Face:
    _group = ""

    def _run(self, name: str, given: dict[str, Any]) -> Any:
        raise NotImplementedError


class Commands(Face):
    def attach(
        self, path: File, *, by: Names = (), corpus: Names = None, replace: bool = False,
        drop_results: bool = False,
    ) -> "DataFrame":
        """Attach a table of speakers or documents, whose columns then work as meta.age does.

        Args:
            path: A .csv, .tsv or .xlsx table, or a .json file of Grew's.
            by: The column that identifies a row, and the sentences' key for it. Default: by name.
            corpus: A corpus or a glob. Default: the one it fits.
            replace: Replace keys that are attached already.
            drop_results: Also delete the rules that rest on values that change.
        """
        return self._run("attach", locals())

    def catalog(self, name: str | None = None, *, copy: File | None = None) -> "DataFrame":
        """List the ready-made studies, or show or copy one.

        Args:
            name: A study of the catalog.
            copy: Write the study to a new file, for editing.
        """
        return self._run("catalog", locals())

    def collocates(
        self, request: str, *, slot: str | None = None, feature: str = "lemma",
        sort: Literal["log_dice", "g2", "mi", "delta_p", "count"] | None = None,
        min_count: int = 2, limit: int | None = None, ignore: Names = None,
        unit: str | None = None, corpus: Names = None, language: Names = None, split: Names = None,
        file: Names = None, document: Names = None, meta: Names | Mapping[str, object] = None,
        enhanced: bool = False,
    ) -> "DataFrame":
        """Sketch a word by its relations, or rank the words that a construction attracts.

        Args:
            request: A Grew request, words such as 'give up', a .req file, or - for standard input.
            slot: Rank the words that fill this node.
            feature: What a collocate is: lemma, form, upos…
            sort: Default: log_dice in a sketch, g2 in a slot.
            min_count: Leave out rarer collocates.
            limit: Default: 10 of each relation, or 50 in a slot.
            ignore: Relations to leave out, or none. Default: punct.
            unit: What is independent: a key such as speaker, block or none. Default: document.
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            split: Only train, dev or test.
            file: Only these files.
            document: Only these documents.
            meta: Only sentences with this metadata.
            enhanced: Use Grew's graph, with enhanced edges and empty nodes.
        """
        return self._run("collocates", locals())

    def compare(
        self, study: Files = None, *, scope: str | None = None, conclusion: str | None = None,
        name: str | None = None, corpus: Names = None, language: Names = None, split: Names = None,
        file: Names = None, document: Names = None, meta: Names | Mapping[str, object] = None,
        enhanced: bool = False, rules: bool = False, source: Names = None, join: Files = (),
        by: str | None = None, wide: bool = False, entropy: bool = False, lengths: bool = False,
        seed: int = 0, implication: bool = False, distances: bool = False, cluster: bool = False,
        clusters: int | None = None, min_count: int = 10, unit: str | None = None,
        all: bool = False,
    ) -> "DataFrame":
        """Measure studies on every corpus, each in its own scheme, or recount their rules.

        With no `study`, the whole catalog is measured, or with `by` e.1 the head direction of each
        relation.

        Args:
            study: A catalog name, a glob, a YAML file or a stored study.
            scope: The cases to count, in Grew.
            conclusion: What is asked of each, or a key such as Y.Case.
            name: What to call that measure.
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            split: Only train, dev or test.
            file: Only these files.
            document: Only these documents.
            meta: Only sentences with this metadata.
            enhanced: Use Grew's graph, with enhanced edges and empty nodes.
            rules: Recount the study's stored rules on the other corpora, and store that.
            source: With `rules`, only those learned from this corpus.
            join: A loaded table, or a file, to join by language.
            by: Pool by language, family, genus or a joined column; or a key: e.1.
            wide: A column per measure; with `rules` or `distances`, per corpus.
            entropy: Give the conclusion's entropy; with no study, that of word order.
            lengths: Give the mean dependency length, and a random baseline.
            seed: For that baseline.
            implication: Count languages and families by two studies' outcomes.
            distances: Give the distance between each two corpora.
            cluster: Cluster the corpora by those distances.
            clusters: The same, into K groups.
            min_count: Fewest occurrences for a share to count as measured.
            unit: What is independent: a key such as speaker, block or none. Default: document.
            all: With `rules`, show every rule, not only the outline.
        """
        return self._run("compare", locals())

    def corpora(self, corpus: Names = None, *, language: Names = None) -> "DataFrame":
        """List the corpora in the database.

        Args:
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
        """
        return self._run("corpora", locals())

    def count(
        self, request: Names, *, by: Names = (), per_thousand: bool = False, shares: bool = False,
        cross: bool = False, dispersion: bool = False, against: Names = None,
        min_count: int | None = None, limit: int | None = None, unit: str | None = None,
        corpus: Names = None, language: Names = None, split: Names = None, file: Names = None,
        document: Names = None, meta: Names | Mapping[str, object] = None, enhanced: bool = False,
        spark: Files = None, master: str | None = None, explain: bool = False,
    ) -> "DataFrame":
        """Count the matches of a Grew request, or of words.

        Args:
            request: A Grew request, words such as 'give up', a .req file, or - for standard input.
                Several give a column each.
            by: A clustering key, such as X.upos, S#V#O or '{ X << Y }'.
            per_thousand: Add the frequency per thousand words.
            shares: Add each value's share of the last key, with a 95% interval.
            cross: Lay two keys out as a cross-table.
            dispersion: Add in how many documents, or other units, each occurs.
            against: Rank by keyness against a corpus, KEY=VALUE sentences or the rest.
            min_count: Leave out rarer values. With `against`, 5 unless given.
            limit: Only the first N of each corpus.
            unit: What is independent: a key such as speaker, block or none. Default: document.
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            split: Only train, dev or test.
            file: Only these files.
            document: Only these documents.
            meta: Only sentences with this metadata.
            enhanced: Use Grew's graph, with enhanced edges and empty nodes.
            spark: Have Spark read this Parquet export, not the database.
            master: The Spark master. Default: local[2].
            explain: Give the SQL instead of running it.
        """
        return self._run("count", locals())

    def demo(self) -> "DataFrame":
        """Load a small model-labelled French sample and learn when its subjects are inverted."""
        return self._run("demo", locals())

    def derive(
        self, name: str, key: str, *, regex: str | None = None, per_document: bool = False,
        corpus: Names = None, replace: bool = False, drop_results: bool = False,
    ) -> "DataFrame":
        """Make a key of the metadata out of others, such as a genre from a document's id.

        Args:
            name: The new key's name.
            key: What it is made from: document, or a key such as 'meta.age[gap=10]'.
            regex: Keep only what this finds, or its first group.
            per_document: Carry a value on through the rest of its document.
            corpus: A corpus or a glob. Default: all.
            replace: Replace keys that are attached already.
            drop_results: Also delete the rules that rest on values that change.
        """
        return self._run("derive", locals())

    def describe(
        self, name: str | None = None, *, limit: int | None = None, corpus: Names = None,
        language: Names = None, split: Names = None, file: Names = None, document: Names = None,
        meta: Names | Mapping[str, object] = None, enhanced: bool = False,
    ) -> "DataFrame":
        """Say what the corpora hold: tags, relations, features and metadata, with their counts.

        Args:
            name: A tag, a relation, a feature, a metadata key or `name`=VALUE. Default:
                everything.
            limit: Only the N commonest values of each.
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            split: Only train, dev or test.
            file: Only these files.
            document: Only these documents.
            meta: Only sentences with this metadata.
            enhanced: Use Grew's graph, with enhanced edges and empty nodes.
        """
        return self._run("describe", locals())

    def detach(
        self, name: Names, *, corpus: Names = None, drop_results: bool = False,
    ) -> "DataFrame":
        """Remove metadata that was attached or derived. The corpus keeps its own comments.

        Args:
            name: A key that was attached or derived, or the name of its file.
            corpus: A corpus or a glob. Default: all.
            drop_results: Also delete the rules that rest on values that change.
        """
        return self._run("detach", locals())

    def diff(
        self, gold: str, other: str, *, confusions: bool = False, sentences: bool = False,
        conllu: bool = False,
        layer: Literal["word", "upos", "xpos", "lemma", "feats", "head", "deprel"] | None = None,
        limit: int | None = None, tree: bool = False, shared: bool = False, split: Names = None,
    ) -> "DataFrame":
        """Compare two annotations of one text, such as gold and a parser's.

        The scores are those of UD's evaluation. The two may cut words and sentences differently.

        Args:
            gold: The corpus to take as right, or the older one.
            other: Another corpus of the same text.
            confusions: List the commonest differences.
            sentences: List the sentences that differ.
            conllu: Give the gold corpus with the differences in MISC.
            layer: With `confusions` or `sentences`, only this layer.
            limit: Default: 10 confusions of each layer, or all sentences.
            tree: Draw the sentences that differ as trees.
            shared: Compare only the sentences whose text both have.
            split: Only train, dev or test.
        """
        return self._run("diff", locals())

    def drop(
        self, corpus: Names = (), *, study: Names = (), view: Names = (),
        drop_results: bool = False,
    ) -> "DataFrame":
        """Remove corpora, studies or saved requests.

        Args:
            corpus: A corpus or a glob.
            study: A study, with its rules.
            view: A saved request.
            drop_results: Also delete the rules and predictions that rest on the corpus.
        """
        return self._run("drop", locals())

    def examples(
        self, study: str, rank: int, *, corpus: Names = None, language: Names = None,
        value: str | None = None, exceptions: bool = False, limit: int | None = None,
        context: int = 0, tree: bool = False, conllu: bool = False,
    ) -> "DataFrame":
        """Show a rule's occurrences and its exceptions.

        Args:
            study: A stored study.
            rank: The rule's rank.
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            value: For a conclusion with several values, this one.
            exceptions: Only the exceptions.
            limit: The N shortest of each kind. A table shows 10.
            context: Sentences to add on each side.
            tree: Draw each as a tree.
            conllu: Give each sentence once, as CoNLL-U.
        """
        return self._run("examples", locals())

    def export(
        self, name: str | None = None, *, corpus: Names = None, language: Names = None,
        study: str | None = None, table: str | None = None, query: str | None = None,
        experiment: str | None = None, split: str | None = None, system: str | None = None,
        format: str | None = None, output: File | None = None, replace: bool = False,
        value: str | None = None, all: bool = False,
    ) -> "DataFrame":
        """Write out corpora, a study, a table or a query. `name` is a corpus, a study or a table.

        CoNLL-U comes back as it was loaded: as one file, or in a folder as the original files,
        with any .rels. `name` may also be a discourse experiment, whose answers are written for
        DISRPT.

        Args:
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            study: A study's rules or matrix.
            table: A table or a view.
            query: The rows of a query.
            experiment: A discourse experiment's answers.
            split: For rels or an experiment, this split.
            system: Of an evaluation's systems, this one.
            format: A corpus: conllu, rels, parquet. A discourse experiment: rels, conllu. A study:
                csv, xlsx, grex, markdown, latex, yaml, npz, parquet. A table: csv, tsv, json,
                xlsx, parquet. Default: from the output's extension, else the first.
            output: A file or a folder. Default: give the text.
            replace: Overwrite what is there.
            value: Of a study's conclusion with several values, this one.
            all: For a study in markdown or latex, every rule, not the outline.
        """
        return self._run("export", locals())

    def extract(
        self, study: Files = None, *, scope: str | None = None, conclusion: str | None = None,
        contrast: str | None = None, name: str | None = None, corpus: Names = None,
        language: Names = None, split: Names = None, file: Names = None, document: Names = None,
        meta: Names | Mapping[str, object] = None, enhanced: bool = False,
        pool: bool | None = None, space: Literal["full", "paper"] | None = None,
        degree: int | None = None, min_count: int | None = None, lemmas: bool | None = None,
        weight: bool | None = None, length: bool | None = None, predictor: Names = (),
        exclude: Names = (), held_out: str | None = None, unit: str | None = None,
        stability: int | None = None, balance: bool | None = None,
        learner: Literal["lasso", "tree"] | None = None,
        solver: Literal["working-set", "skglm"] | None = None, alpha_start: float | None = None,
        alpha_end: float | None = None, alpha_num: int | None = None, max_depth: int | None = None,
        only_leaves: bool | None = None, threshold: float | None = None, seed: int | None = None,
        sample: int | None = None, fresh: bool = False, replace: bool = False,
        cores: int | None = None, spark: Files = None, master: str | None = None,
        all: bool = False, left_out: bool = False,
    ) -> "DataFrame":
        """Learn and store the rules of a study: a catalog name, or a YAML file of ours or Grex's.

        A study that is stored already repeats its settings and its choice of sentences, except for
        those that you give. Given a glob or several studies, it skips those that are up to date,
        and gives a row per study and corpus.

        Args:
            study: A stored study, a catalog name or a YAML file; or a glob.
            scope: The cases to count, in Grew.
            conclusion: What is asked of each, or a key such as Y.Case.
            contrast: Learn what sets corpora, languages or the values of any key apart.
            name: The name to store the rules under.
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            split: Only train, dev or test.
            file: Only these files.
            document: Only these documents.
            meta: Only sentences with this metadata.
            enhanced: Use Grew's graph, with enhanced edges and empty nodes.
            pool: Learn from the corpora together.
            space: What rules can say (full). With paper, the paper's attributes and ranking.
            degree: Attributes per rule (2).
            min_count: Fewest occurrences of a pattern (5).
            lemmas: Search open-class lemmas (yes, but not in the paper's space).
            weight: Search the size of each node's subtree (likewise).
            length: Search the length of each node's dependency too.
            predictor: A condition of your own, to try with the others.
            exclude: Attributes to leave out, such as '.*\\.Gender' or 'X << Y'.
            held_out: A split or a corpus to check the rules on, or none.
            unit: What is independent: a key such as speaker, block or none. Default: document.
            stability: Resample N (50) times.
            balance: Learn from as many occurrences of each outcome.
            learner: Default: lasso.
            solver: Default: working-set.
            alpha_start: The first λ of an even grid, as in Grex (0.1).
            alpha_end: Its last λ (0.001).
            alpha_num: Its number of steps (100).
            max_depth: Of the decision tree (12).
            only_leaves: As in Grex, the leaves of an unpruned tree.
            threshold: As in Grex, its nodes with an entropy under H bits.
            seed: For samples and the tree (0).
            sample: With `spark`, learn from at most N (200,000) matches.
            fresh: Start from the defaults, not from the stored settings.
            replace: Delete rules that answer another question under this name.
            cores: Processes that learn at once (one per core).
            spark: Have Spark read this Parquet export, not the database.
            master: The Spark master. Default: local[2].
            all: Show every rule, not only the outline.
            left_out: Say which attributes were not searched, and why.
        """
        return self._run("extract", locals())

    def fetch(
        self, treebank: Names, *, release: str = "2.19", name: str | None = None,
        sha256: str | None = None, mirror: str | None = None, cache: File | None = None,
        replace: bool = False, skip_bad: bool = False, drop_results: bool = False,
    ) -> "DataFrame":
        """Download and load treebanks, or with UD or SUD a whole release.

        Args:
            treebank: Such as UD_French-GSD or SUD_Wolof-WTB.
            release: Such as 2.14.
            name: The corpus's name. Default: the treebank's.
            sha256: Refuse an archive with another checksum.
            mirror: Ask this server instead. Default: $CORPUSDB_MIRROR.
            cache: For the archives. Default: $CORPUSDB_CACHE, else your cache.
            replace: Replace different data under the same name.
            skip_bad: Load the good sentences, and keep the rest in rejected_sentences.
            drop_results: Also delete the rules and predictions that rest on the corpus.
        """
        return self._run("fetch", locals())

    def find(
        self, request: str, *, columns: Names = (), concordance: bool = False,
        sort: Literal["left", "right", "match", "length"] | None = None, context: int = 0,
        limit: int | None = None, sample: int | None = None, seed: int = 0, tree: bool = False,
        conllu: bool = False, tokenlists: bool = False, corpus: Names = None,
        language: Names = None, split: Names = None, file: Names = None, document: Names = None,
        meta: Names | Mapping[str, object] = None, enhanced: bool = False, explain: bool = False,
    ) -> "DataFrame":
        """List the matches of a request, or of words, in their sentences.

        Args:
            request: A Grew request, words such as 'give up', a .req file, or - for standard input.
            columns: Columns to add, such as verb=V.lemma,S.deprel,text(S).
            concordance: Align the matches between their contexts.
            sort: By a part of the concordance, or by the sentence's length. Default: text order.
            context: Sentences to add on each side.
            limit: Only the first N matches.
            sample: N random matches from each corpus.
            seed: Another seed draws another sample.
            tree: Draw each match as a tree.
            conllu: Give each matching sentence once, as CoNLL-U.
            tokenlists: Give those as a list of the `conllu` library's token lists.
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            split: Only train, dev or test.
            file: Only these files.
            document: Only these documents.
            meta: Only sentences with this metadata.
            enhanced: Use Grew's graph, with enhanced edges and empty nodes.
            explain: Give the SQL instead of running it.
        """
        return self._run("find", locals())

    def load(
        self, paths: File | Iterable[Any], *, name: str | None = None, replace: bool = False,
        language: str | None = None, scheme: Literal["ud", "sud"] | None = None,
        skip_bad: bool = False, drop_results: bool = False,
    ) -> "DataFrame":
        """Load CoNLL-U files, treebank folders or whole releases.

        A treebank folder is one corpus, and so are the train, dev and test files of one name. A
        release (a folder, .tgz or .zip) gives a corpus per treebank. The path - is standard input.
        A .csv, .tsv or .xlsx file, about languages or speakers, becomes a table to join in SQL;
        `attach` makes its columns metadata.

        Args:
            paths: Files, folders or archives; in Python also `conllu` token lists.
            name: The corpus's name. Several paths then make one corpus.
            replace: Replace different data under the same name.
            language: Or its English name. Default: from the files and their names.
            scheme: Default: from the labels.
            skip_bad: Load the good sentences, and keep the rest in rejected_sentences.
            drop_results: Also delete the rules and predictions that rest on the corpus.
        """
        return self._run("load", locals())

    def matrix(self, study: File, *, corpus: Names = None, degree: int = 1) -> "Matrix":
        """X, y and column names of a study on one corpus. A stored study gives its run's matrix.

        Args:
            study: A stored study, a catalog name or a YAML file.
            corpus: A corpus or a glob. Default: all.
            degree: Above 1, columns are conjunctions.
        """
        return self._run("matrix", locals())

    def occurrences(
        self, study: File, *, columns: Names = (), corpus: Names = None, language: Names = None,
        split: Names = None, file: Names = None, document: Names = None,
        meta: Names | Mapping[str, object] = None, enhanced: bool = False,
    ) -> "DataFrame":
        """Give a row per occurrence of a study, with its outcome and factors, for a regression.

        Args:
            study: A stored study, a catalog name or a YAML file.
            columns: Columns to add, such as verb=V.lemma,S.deprel,text(S).
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            split: Only train, dev or test.
            file: Only these files.
            document: Only these documents.
            meta: Only sentences with this metadata.
            enhanced: Use Grew's graph, with enhanced edges and empty nodes.
        """
        return self._run("occurrences", locals())

    def plot(
        self,
        kind: Literal["path", "precision", "heatmap", "shares", "scatter", "clusters", "directions", "entropy", "lengths", "implication", "scores", "confusions", "document", "tree"],
        study: Files = None, *, output: File | None = None, corpus: Names = None,
        language: Names = None, value: str | None = None, unit: str | None = None,
        join: Files = (), colour: str | None = None, system: str | None = None, all: bool = False,
        document: str | None = None, request: str | None = None, sent_id: str | None = None,
        rank: int = 1, exception: bool = False, number: int = 1, replace: bool = False,
    ) -> "Plot | Tree":
        """Draw a plot or a tree, and save it as SVG, PNG or PDF.

        `kind` is path, precision or heatmap for a stored study's rules; shares, scatter or
        clusters for one, two or many studies across corpora, and implication for two; directions,
        entropy or lengths for word order as a whole; scores or confusions for a discourse
        experiment; document for a text's discourse relations, beside those of an experiment if one
        is named; or tree.

        Args:
            output: A .svg, .png or .pdf.
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            value: For a conclusion with several values, this one.
            unit: What is independent: a key such as speaker, block or none. Default: document.
            join: For scatter, a table or CSV file to join by language.
            colour: For scatter, colour by family, genus or a joined column.
            system: For confusions or a document, this system's. Default: the most accurate.
            all: For heatmap, every rule, not only the outline.
            document: For a document, this one. Default: by `number`.
            request: For a tree, a match of this Grew request.
            sent_id: For a tree, this sentence.
            rank: For a tree, an example of this rule of the study.
            exception: For a tree, an exception to the rule.
            number: Which match, example, exception or document.
            replace: Overwrite what is there.
        """
        return self._run("plot", locals())

    def report(
        self, study: Files = None, *, corpus: Names = None, language: Names = None,
        output: File = "report.html", site: File | None = None, experiment: Names = None,
        compare: bool | None = None, examples: int | None = None, replace: bool = False,
    ) -> "DataFrame":
        """Write one HTML file that works offline: rules, trees, plots and comparisons.

        With no `study` it is a grammar sketch from the whole catalog. Missing rules are extracted
        and stored. An earlier report is overwritten; any other file needs `replace`.

        With `site` it writes a folder of linked pages instead, from what `extract '*'` has stored.

        Args:
            corpus: A corpus or a glob.
            language: Only this language, by name or code, or this family or genus.
            output: Where to write it.
            site: Write a grammar of each language, and their comparison.
            experiment: A discourse experiment to show.
            compare: Recount the rules on the other corpora, or leave those corpora out.
            examples: Examples, and exceptions, for each rule.
            replace: Overwrite the file if there is one.
        """
        return self._run("report", locals())

    def rules(
        self, study: str | None = None, *, corpus: Names = None, language: Names = None,
        value: str | None = None, all: bool = False, outline: bool = False, left_out: bool = False,
    ) -> "DataFrame":
        """Show stored rules.

        Args:
            study: A stored study. Default: all.
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            value: For a conclusion with several values, this one.
            all: Show every rule, not only the outline.
            outline: Give only the outline in the other formats too.
            left_out: Say which attributes were not searched, and why.
        """
        return self._run("rules", locals())

    def run(
        self, study: str, *, corpus: Names = None, language: Names = None, value: str | None = None,
    ) -> "Run":
        """A stored run as an object, whose rules lead to their examples, recounts and plots.

        Args:
            study: A stored study.
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            value: For a conclusion with several values, this one.
        """
        return self._run("run", locals())

    def save(
        self, name: str, request: str, *, columns: Names = (), replace: bool = False,
        corpus: Names = None, language: Names = None, split: Names = None, file: Names = None,
        document: Names = None, meta: Names | Mapping[str, object] = None, enhanced: bool = False,
    ) -> "DataFrame":
        """Save a request as a view with a row per match, to join in SQL.

        Args:
            name: The name of the view.
            request: A Grew request, words such as 'give up', a .req file, or - for standard input.
            columns: Columns to add, such as verb=V.lemma,S.deprel,text(S).
            replace: Replace a request saved under this name.
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            split: Only train, dev or test.
            file: Only these files.
            document: Only these documents.
            meta: Only sentences with this metadata.
            enhanced: Use Grew's graph, with enhanced edges and empty nodes.
        """
        return self._run("save", locals())

    def sql(self, query: str) -> "DataFrame":
        """Run SQL, and give the rows of its last statement.

        Several writes are one transaction. corpusdb's own tables can only be read. On the command
        line, a `query` of - is standard input.
        """
        return self._run("sql", locals())

    def stats(
        self, *, scope: str, conclusion: str, predictor: str | None = None,
        unit: str | None = None, corpus: Names = None, language: Names = None, split: Names = None,
        file: Names = None, document: Names = None, meta: Names | Mapping[str, object] = None,
        enhanced: bool = False, spark: Files = None, master: str | None = None,
        explain: bool = False,
    ) -> "DataFrame":
        """Count how often a conclusion holds in a scope, and how often in one context.

        Args:
            scope: The cases to count, in Grew.
            conclusion: What is asked of each, or a key such as Y.Case.
            predictor: A context, over the scope's nodes.
            unit: What is independent: a key such as speaker, block or none. Default: document.
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            split: Only train, dev or test.
            file: Only these files.
            document: Only these documents.
            meta: Only sentences with this metadata.
            enhanced: Use Grew's graph, with enhanced edges and empty nodes.
            spark: Have Spark read this Parquet export, not the database.
            master: The Spark master. Default: local[2].
            explain: Give the SQL instead of running it.
        """
        return self._run("stats", locals())

    def subtrees(
        self, *, size: str = "2-4", min_count: int = 5, limit: int | None = None,
        nodes: Names = None, head: str | None = None, free_order: bool = False,
        subtypes: bool = False, ignore: Names = None, size_with_ignored: bool = False,
        against: Names = None, unit: str | None = None, corpus: Names = None,
        language: Names = None, split: Names = None, file: Names = None, document: Names = None,
        meta: Names | Mapping[str, object] = None, enhanced: bool = False,
    ) -> "DataFrame":
        """List the frequent subtrees, each with its Grew request.

        A subtree is a word with all that depends on it. `A <det B` says that A is the determiner
        of B, and `A >obj B` that B is the object of A.

        Args:
            size: Words in a subtree: a number or a range.
            min_count: Leave out rarer subtrees.
            limit: Only the first N of each corpus.
            nodes: What to show of a word, such as lemma or form. Default: upos.
            head: Only under such a head: NOUN, give/VERB or VerbForm=Fin.
            free_order: Count together subtrees that differ only in word order.
            subtypes: Keep whole labels, such as nmod:poss and comp:obj.
            ignore: Relations to leave out, or none. Default: punct.
            size_with_ignored: Count ignored words towards the largest size, as STARK does.
            against: Rank by keyness against a corpus, KEY=VALUE sentences or the rest.
            unit: What is independent: a key such as speaker, block or none. Default: document.
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            split: Only train, dev or test.
            file: Only these files.
            document: Only these documents.
            meta: Only sentences with this metadata.
            enhanced: Use Grew's graph, with enhanced edges and empty nodes.
        """
        return self._run("subtrees", locals())

    def tree(
        self, request: str | None = None, *, sent_id: str | None = None, study: str | None = None,
        rank: int = 1, value: str | None = None, exception: bool = False, number: int = 1,
        corpus: Names = None, language: Names = None, split: Names = None, file: Names = None,
        document: Names = None, meta: Names | Mapping[str, object] = None, enhanced: bool = False,
    ) -> "Tree":
        """The tree of a request's match, of a sentence, or of a rule's example or exception.

        Args:
            sent_id: For a tree, this sentence.
            study: A stored study.
            rank: For a tree, an example of this rule of the study.
            value: For a conclusion with several values, this one.
            exception: For a tree, an exception to the rule.
            number: Which match, example, exception or document.
            corpus: A corpus or a glob. Default: all.
            language: Only this language, by name or code, or this family or genus.
            split: Only train, dev or test.
            file: Only these files.
            document: Only these documents.
            meta: Only sentences with this metadata.
            enhanced: Use Grew's graph, with enhanced edges and empty nodes.
        """
        return self._run("tree", locals())


class DiscourseCommands(Face):
    _group = "discourse"

    def confusions(
        self, experiment: str | None = None, *, system: str | None = None,
    ) -> "DataFrame":
        """Count gold labels against predicted ones. Default: the latest evaluation.

        Args:
            system: Only this one, such as AddPred+selec.
        """
        return self._run("discourse confusions", locals())

    def diagnose(
        self, *, corpus: Names = None, mined: Names = None, lexicon: File | None = None,
        implicit: Literal["both-units", "second-unit"] | None = None,
    ) -> "DataFrame":
        """Compare mined examples with annotated implicit relations, label by label.

        It gives the share of each that spans two sentences; the commonest source and connective of
        the mined ones; the share from a meta-relation; and the paper's features whose frequencies
        differ by over 30 points.

        Args:
            corpus: A corpus or a glob. Default: all.
            mined: A mined corpus. Default: all that apply.
            lexicon: Default: the one last projected, the only one loaded, or the bundled French
                one.
            implicit: Where an implicit relation may have no connective. The paper words it as
                both-units; second-unit, the default, comes closest to its counts.
        """
        return self._run("discourse diagnose", locals())

    def drop(
        self, *, experiment: Names = (), model: Names = (), lexicon: Names = (),
    ) -> "DataFrame":
        """Remove experiments, models or lexicons.

        Args:
            experiment: An experiment, with its predictions and scores.
            model: A trained model.
            lexicon: A lexicon, with the connectives that it found.
        """
        return self._run("discourse drop", locals())

    def evaluate(
        self, *,
        task: Literal["relations", "segmentation", "attachment", "connectives"] = "relations",
        corpus: Names = None, train_on: Names = None,
        protocol: Literal["nested", "paper", "splits"] | None = None, system: Names = None,
        features: Literal["paper", "rich", "encoder"] | None = None,
        labels: Literal["core", "label", "orig_label"] | None = None,
        implicit: Literal["both-units", "second-unit", "off"] | None = None,
        lexicon: File | None = None, mined: Names = None,
        mined_sample: Literal["balanced", "matched"] = "balanced", mined_cap: int | None = None,
        select_by: Literal["agreement", "confidence"] = "agreement",
        encoder: str = "FacebookAI/xlm-roberta-base", cap: int | None = None,
        c: float | None = None, iterations: int = 100, selection: bool = True,
        natural: bool = False, folds: int = 10,
        fold_by: Literal["document", "relation"] | None = None, seeds: int | None = None,
        seed: int = 0, shuffle_labels: bool = False, name: str | None = None, replace: bool = False,
    ) -> "DataFrame":
        """Score models of discourse relations, units, links or connectives, and save their
        predictions.

        Args:
            task: Label given pairs; find units; link them; or tell a connective's discourse uses
                from others.
            corpus: A corpus or a glob. Default: all.
            train_on: Learn from these corpora, in any language. Default: the one tested.
            protocol: Choose settings inside the training folds; report every setting, which is
                optimistic; or use the corpus's own train, dev and test. Default: nested for
                relations, if there is a lexicon; else splits.
            system: ManOnly, AutoOnly, Union, AddPred... Default: all that apply.
            features: The paper's; those and words, connectives and position; all that and an
                encoder. Default: paper, but rich to train on annotated examples alone.
            labels: The paper's four relations, or a column of the corpus's own labels. Default:
                core, but label on splits, on several corpora, or with no lexicon.
            implicit: Where an implicit relation may have no connective. The paper words it as
                both-units; second-unit, the default, comes closest to its counts. With off,
                explicit relations count too.
            lexicon: Default: the one last projected, the only one loaded, or the bundled French
                one.
            mined: A mined corpus. Default: all in the same language.
            mined_sample: Draw mined examples by label alone, or also to match the annotated ones
                in position and source.
            mined_cap: At most this many mined examples per label.
            select_by: Select the mined examples that AutoOnly is sure of and gets right, or all it
                is sure of.
            encoder: The pretrained model of `features` encoder.
            cap: At most this many annotated examples per label.
            c: The inverse L2 penalty. Default: 0.1, or tuned.
            iterations: At most this many per fit.
            selection: Also select mined examples.
            natural: Keep the natural distribution, with no cap of 70.
            folds: How many folds.
            fold_by: Default: document.
            seeds: How many times to redraw the examples. Default: 5.
            seed: Another seed draws other examples.
            shuffle_labels: A control: every system should fall to chance.
            name: The experiment's name. Default: evaluation-1, evaluation-2...
            replace: Replace the result that has this name.
        """
        return self._run("discourse evaluate", locals())

    def lexicon(
        self, path: File | None = None, *, name: str | None = None, language: str | None = None,
        replace: bool = False,
    ) -> "DataFrame":
        """Load a connective lexicon (LexConn, DiMLex or CSV), or list those loaded.

        Args:
            name: Default: the file's name.
            language: Default: from its forms.
            replace: Replace a different lexicon of the same name.
        """
        return self._run("discourse lexicon", locals())

    def mine(
        self, paths: Files = None, *, corpus: Names = None, lexicon: File | None = None,
        parser: str = "fr_core_news_md", seed: int = 0, replace: bool = False,
        drop_results: bool = False,
    ) -> "DataFrame":
        """Make examples of implicit relations by removing unambiguous connectives.

        `paths`, CoNLL-U or raw text, are loaded first.

        Args:
            corpus: A corpus or a glob. Default: all with no annotated relation.
            lexicon: Default: the one last projected, the only one loaded, or the bundled French
                one.
            parser: The spaCy model for raw text.
            seed: Another seed draws other examples.
            replace: Replace the examples mined before.
            drop_results: Also delete the rules and predictions that rest on the corpus.
        """
        return self._run("discourse mine", locals())

    def parse(
        self, paths: Files, *, name: str | None = None, parser: str = "fr_core_news_md",
        replace: bool = False, drop_results: bool = False,
    ) -> "DataFrame":
        """Parse raw text (.txt, .jsonl) with spaCy, and load it as a corpus.

        Args:
            name: The corpus's name. Default: the file's or folder's.
            parser: The spaCy model for raw text.
            replace: Replace different data under the same name.
            drop_results: Also delete the rules and predictions that rest on the corpus.
        """
        return self._run("discourse parse", locals())

    def predict(
        self, model: str | None = None, paths: Files = None, *, corpus: Names = None,
        split: Names = None, adjacent: bool = False, parser: str | None = None,
        name: str | None = None, replace: bool = False,
    ) -> "DataFrame":
        """Apply a trained model to corpora, or to `paths`: CoNLL-U or raw text, which are loaded
        first.

        A model of segmentation finds units, links them and labels the links. A model of relations
        labels a corpus's annotated pairs or, if it has none, its adjacent sentences.

        Args:
            model: Default: the only one.
            corpus: A corpus or a glob. Default: all.
            split: Only train, dev or test.
            adjacent: Label adjacent sentences even if the corpus has annotated pairs.
            parser: The spaCy model for raw text. Default: by the language.
            name: The experiment's name. Default: prediction-1, prediction-2...
            replace: Replace the experiment that has this name.
        """
        return self._run("discourse predict", locals())

    def project(
        self, *, corpus: Names = None, lexicon: File | None = None,
        implicit: Literal["both-units", "second-unit"] = "second-unit",
    ) -> "DataFrame":
        """Find a lexicon's connectives, and mark each relation as explicit or implicit.

        Args:
            corpus: A corpus or a glob. Default: all.
            lexicon: Default: the one last projected, the only one loaded, or the bundled French
                one.
            implicit: Where an implicit relation may have no connective. The paper words it as
                both-units; second-unit, the default, comes closest to its counts.
        """
        return self._run("discourse project", locals())

    def scores(self, experiment: str | None = None) -> "DataFrame":
        """Print an evaluation's scores again. Default: the latest."""
        return self._run("discourse scores", locals())

    def train(
        self, model: str | None = None, *, name: str | None = None,
        task: Literal["relations", "segmentation", "attachment", "connectives"] = "relations",
        corpus: Names = None, system: str = "ManAll",
        features: Literal["paper", "rich", "encoder"] | None = None,
        labels: Literal["core", "label", "orig_label"] | None = None,
        implicit: Literal["both-units", "second-unit", "off"] | None = None,
        lexicon: File | None = None, mined: Names = None,
        mined_sample: Literal["balanced", "matched"] = "balanced", mined_cap: int | None = None,
        select_by: Literal["agreement", "confidence"] = "agreement",
        encoder: str = "FacebookAI/xlm-roberta-base", cap: int | None = None,
        c: float | None = None, iterations: int = 100, selection: bool = False,
        split: Names = None, seed: int = 0, replace: bool = False,
    ) -> "DataFrame":
        """Train a model on one corpus or several, and store its weights.

        With `task` segmentation or attachment, it learns to find units, link them and label the
        links.

        Args:
            model: The name to store it under. Default: model-1, model-2...
            name: The same as `model`.
            task: Label given pairs; find units; link them; or tell a connective's discourse uses
                from others.
            corpus: A corpus or a glob. Default: all.
            system: ManAll, ManOnly, AutoOnly, Union, AddPred...
            features: The paper's; those and words, connectives and position; all that and an
                encoder. Default: paper, but rich to train on annotated examples alone.
            labels: The paper's four relations, or a column of the corpus's own labels. Default:
                core, but label on splits, on several corpora, or with no lexicon.
            implicit: Where an implicit relation may have no connective. The paper words it as
                both-units; second-unit, the default, comes closest to its counts. With off,
                explicit relations count too.
            lexicon: Default: the one last projected, the only one loaded, or the bundled French
                one.
            mined: A mined corpus. Default: all in the same language.
            mined_sample: Draw mined examples by label alone, or also to match the annotated ones
                in position and source.
            mined_cap: At most this many mined examples per label.
            select_by: Select the mined examples that AutoOnly is sure of and gets right, or all it
                is sure of.
            encoder: The pretrained model of `features` encoder.
            cap: At most this many annotated examples per label.
            c: The inverse L2 penalty. Default: 0.1, or tuned.
            iterations: At most this many per fit.
            selection: Select mined examples by confidence.
            split: Learn from this split. Default: train, or else dev.
            seed: Another seed draws other examples.
            replace: Replace the result that has this name.
        """
        return self._run("discourse train", locals())
