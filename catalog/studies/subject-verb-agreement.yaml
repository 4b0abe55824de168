title: Agreement of subject and verb
description: >
  When does a finite verb agree with its subject? Each subject Y of a finite verb X is counted
  if both have Number. They agree when they differ in none of Number, Person and Gender, as far
  as both are marked. SUD attaches the subject to the finite auxiliary or copula; UD does not,
  so there only clauses whose main verb is itself finite are counted.
topic: agreement
scope:
  ud: |-
    pattern { X -[1=nsubj]-> Y; X[upos=VERB|AUX, Number]; Y[Number] }
    with { X[VerbForm=Fin]|[Mood, !VerbForm] }
  sud: |-
    pattern { X -[1=subj]-> Y; X[upos=VERB|AUX, Number]; Y[Number] }
    with { X[VerbForm=Fin]|[Mood, !VerbForm] }
nodes: {X: verb, Y: subject}
conclusion: |-
  without { X.Number <> Y.Number }
  without { X.Person <> Y.Person }
  without { X.Gender <> Y.Gender }
outcomes:
  holds: the verb agrees with the subject
  fails: the verb does not agree with the subject
exclude: ['.*\.(Number|Person|Gender)']
