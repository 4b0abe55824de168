title: Agreement of subject and verb
description: >
  When does a finite verb agree with its subject? Each subject Y is counted with the finite
  verb, auxiliary or copula X of its clause, if both have Number. They agree when they differ in
  none of Number, Person and Gender, as far as both are marked; a form that serves several
  values differs from none, and nor does the number of a plurale tantum, a collective or a count
  form. Where a verb indexes several arguments, the subject's layer is read: Number[subj], or else
  Number[erg], or else Number[abs].
topic: agreement
phenomenon:
  name: subjects
  scope:
    ud: pattern { * -[1=nsubj, !type]-> Y }
    sud: pattern { * -[1=subj, !type]-> Y }
  unseen: those where the subject or the finite verb has no Number
  least: 20%
scope:
  ud: |-
    pattern {
      * -[1=nsubj, !type]-> Y; Y[Number]; X[upos=VERB|AUX];
      X.Number__subj/Number__erg/Number__abs/Number;
      X[VerbForm=Fin|FinRel]|[!VerbForm]|[VerbForm=Part, Tense=Past, Polarity, Gender, !Case]
    }
    % X is the subject's governor, or an auxiliary or copula of that governor.
    without { H -> Y; G -> X }
    without { H -> Y; H -[1<>aux|cop]-> X }
    without { Y -> X }
    without { * -[2=outer]-> Y }
    % Of several finite words in a clause, the first auxiliary stands for it.
    without {
      X -[1=aux|cop]-> A; A.Number__subj/Number__erg/Number__abs/Number;
      A[VerbForm=Fin|FinRel]|[!VerbForm]|[VerbForm=Part, Tense=Past, Polarity, Gender, !Case]
    }
    without {
      H -> Y; H -[1=aux|cop]-> A; A << X; A.Number__subj/Number__erg/Number__abs/Number;
      A[VerbForm=Fin|FinRel]|[!VerbForm]|[VerbForm=Part, Tense=Past, Polarity, Gender, !Case]
    }
  sud: |-
    pattern {
      X -[1=subj, !type]-> Y; Y[Number]; X[upos=VERB|AUX];
      X.Number__subj/Number__erg/Number__abs/Number;
      X[VerbForm=Fin|FinRel]|[!VerbForm]|[VerbForm=Part, Tense=Past, Polarity, Gender, !Case]
    }
nodes: {X: verb, Y: subject}
conclusion: |-
  without {
    X.Number__subj/Number__erg/Number__abs/Number <> Y.Number;
    X.Number__subj/Number__erg/Number__abs/Number <> re".*,.*"; Y.Number <> re".*,.*";
    Y.Number <> Ptan; Y.Number <> Coll; Y.Number <> Count
  }
  without {
    X.Person__subj/Person__erg/Person__abs/Person <> Y.Person;
    X.Person__subj/Person__erg/Person__abs/Person <> re".*,.*"; Y.Person <> re".*,.*"
  }
  without {
    X.Gender__subj/Gender <> Y.Gender;
    X.Gender__subj/Gender <> re".*,.*"; Y.Gender <> re".*,.*"
  }
outcomes:
  holds: the verb agrees with the subject
  fails: the verb and the subject disagree
exclude: ['.*\.(Number|Person|Gender)(__\w+)?']
