title: Subject omission
description: >
  When does a finite clause have no overt subject? Each clause is counted once through its
  finite verb, auxiliary or copula X (VerbForm=Fin, or Mood where VerbForm is not marked), apart
  from imperatives and non-initial conjuncts. An expletive counts as a subject. In SUD the
  subject depends on X or, rarely, on the verb under it; in UD, when X is an auxiliary or
  copula, it depends on X's governor.
topic: omission
scope:
  ud: |-
    pattern { X[upos=VERB|AUX, VerbForm=Fin]|[upos=VERB|AUX, Mood, !VerbForm] }
    without { X[Mood=Imp] }
    without { C -[1=conj]-> X }
    without { H -[1=aux|cop]-> X; C -[1=conj]-> H }
    without { X -[1=aux|cop]-> A; A[VerbForm=Fin]|[Mood, !VerbForm] }
    without { H -[1=aux|cop]-> X; H -[1=aux|cop]-> A; A[VerbForm=Fin]|[Mood, !VerbForm]; A << X }
  sud: |-
    pattern { X[upos=VERB|AUX, VerbForm=Fin]|[upos=VERB|AUX, Mood, !VerbForm] }
    without { X[Mood=Imp] }
    without { C -[1=conj]-> X }
    without { A -[2=aux]-> X }
nodes: {X: finite verb}
conclusion:
  ud: |-
    without { X -[1=nsubj|csubj]-> S }
    without { X -[expl|expl:subj]-> S }
    without { H -[1=aux|cop]-> X; H -[1=nsubj|csubj]-> S }
    without { H -[1=aux|cop]-> X; H -[expl|expl:subj]-> S }
  sud: |-
    without { X -[1=subj]-> S }
    without { X -[2=aux]-> V; V -[1=subj]-> S }
outcomes:
  holds: the clause has no overt subject
  fails: the clause has an overt subject
exclude: ['X\.child\..*']
