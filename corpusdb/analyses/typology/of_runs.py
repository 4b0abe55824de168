"""What a sketch may say of a run's share."""

from dataclasses import replace

from corpusdb.analyses.typology.measures import Measurement, measure
from corpusdb.engine.store import Store
from corpusdb.query.units import NONE
from corpusdb.rules.catalog import as_revised
from corpusdb.rules.runs.records import Run


def measurement_of(store: Store, run: Run) -> Measurement:
    """With the run's `status`, `caveat`, `sight` and `chance`. Its interval is not the run's."""
    # A run that was stored before its study stated a phenomenon is judged by today's.
    phenomenon = run.definition.phenomenon or as_revised(run.definition).phenomenon
    # What `extract` warned of is not said again.
    study = replace(run.definition, phenomenon=phenomenon, from_catalog=True)
    found = measure(store, study, replace(run.matches(store).question.selection, unit=NONE))
    own = [each for each in found if run.value in (None, str(each.value))]
    return Measurement.together(own or found)
