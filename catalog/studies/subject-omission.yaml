title: Subject omission
description: >
  When does a finite clause have no overt subject? Each clause is counted once through its
  finite verb, auxiliary or copula X (VerbForm=Fin, or Mood where VerbForm is not marked), apart
  from imperatives and non-initial conjuncts, and Q is true when it has no subject, not even an
  expletive. In SUD the subject depends on X or, rarely, on the verb under it; in UD, when X is
  an auxiliary or copula, it depends on X's governor.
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
conclusion:
  ud: |-
    without { X -[1=nsubj|csubj]-> S }
    without { X -[expl|expl:subj]-> S }
    without { H -[1=aux|cop]-> X; H -[1=nsubj|csubj]-> S }
    without { H -[1=aux|cop]-> X; H -[expl|expl:subj]-> S }
  sud: |-
    without { X -[1=subj]-> S }
    without { X -[2=aux]-> V; V -[1=subj]-> S }
exclude: ['X\.child\..*']
