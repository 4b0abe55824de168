title: Subject omission
description: >
  When does a finite clause have no overt subject? Each clause is counted once through its
  finite verb, auxiliary or copula X: one with VerbForm=Fin, one marked for mood, tense or
  person instead, or a Slavic past tense. Imperatives, non-initial conjuncts, relative clauses
  and controlled complements are left out, since their subject is missing for other reasons. So
  are verbs that agree in gender with a nominative object, which some treebanks of Hindi use for
  the subject of an intransitive. An expletive counts as a subject, and an affix does not. In SUD
  the subject depends on X or, rarely, on the verb under it; in UD, when X is an auxiliary or
  copula, it depends on X's governor.
topic: omission
phenomenon:
  name: clauses
  scope:
    ud: |-
      pattern { X[upos=VERB|AUX] }
      without { * -[1=aux]-> X }
    sud: |-
      pattern { X[upos=VERB|AUX] }
      without { * -[2=aux]-> X }
  unseen: those whose verb is not marked as finite
  needs:
    ud: pattern { * -[1=nsubj]-> S }
    sud: pattern { * -[1=subj]-> S }
scope:
  ud: |-
    pattern {
      X[upos=VERB|AUX]; * -[1=root|ccomp|advcl|csubj|parataxis|aux|cop]-> X;
      X[VerbForm=Fin|FinRel]|[!VerbForm, Mood]|[!VerbForm, Tense]|[!VerbForm, Person]
        |[!VerbForm, Person__subj]|[!VerbForm, Person__abs]|[VerbForm=Part, Tense=Past, Polarity, Gender, !Case]
    }
    without { X[Mood=Imp] }
    without { * -[2=relcl|cleft]-> X }
    without { H -[1=aux|cop]-> X; * -[1<>root|ccomp|advcl|csubj|parataxis]-> H }
    without { H -[1=aux|cop]-> X; * -[2=relcl|cleft]-> H }
    without { H -[1=aux|cop]-> X; H[Mood=Imp] }
    without { X -[1=obj]-> O; O[Case=Nom]; O.Gender = X.Gender }
    without { H -[1=aux|cop]-> X; H -[1=obj]-> O; O[Case=Nom]; O.Gender = X.Gender }
    % Of several finite words in a clause, the first auxiliary stands for it.
    without {
      X -[1=aux|cop]-> A;
      A[VerbForm=Fin|FinRel]|[!VerbForm, Mood]|[!VerbForm, Tense]|[!VerbForm, Person]
        |[!VerbForm, Person__subj]|[!VerbForm, Person__abs]|[VerbForm=Part, Tense=Past, Polarity, Gender, !Case]
    }
    without {
      H -[1=aux|cop]-> X; H -[1=aux|cop]-> A; A << X;
      A[VerbForm=Fin|FinRel]|[!VerbForm, Mood]|[!VerbForm, Tense]|[!VerbForm, Person]
        |[!VerbForm, Person__subj]|[!VerbForm, Person__abs]|[VerbForm=Part, Tense=Past, Polarity, Gender, !Case]
    }
  sud: |-
    pattern {
      X[upos=VERB|AUX];
      X[VerbForm=Fin|FinRel]|[!VerbForm, Mood]|[!VerbForm, Tense]|[!VerbForm, Person]
        |[!VerbForm, Person__subj]|[!VerbForm, Person__abs]|[VerbForm=Part, Tense=Past, Polarity, Gender, !Case]
    }
    without { X[Mood=Imp] }
    without { * -[1=conj|compound|flat|unk]-> X }
    without { * -[2=cleft|pred]-> X }
    without { * -[deep=relcl|x]-> X }
    without { * -[deep=relcl]-> C; C -[1=comp]-> X; C[upos=SCONJ|PART] }
    without { A -[2=aux]-> X }
nodes: {X: finite verb}
conclusion:
  ud: |-
    without { X -[1=nsubj|csubj, !type]-> S }
    without { X -[expl|expl:subj]-> S }
    without { H -[1=aux|cop]-> X; H -[1=nsubj|csubj, !type]-> S }
    without { H -[1=aux|cop]-> X; H -[expl|expl:subj]-> S }
  sud: |-
    without { X -[1=subj, !type]-> S }
    without { X -[2=aux]-> V; V -[1=subj, !type]-> S }
outcomes:
  holds: the clause has no overt subject
  fails: the clause has an overt subject
exclude: ['X\.child\..*']
