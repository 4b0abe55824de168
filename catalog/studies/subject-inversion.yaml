title: Subject inversion
description: >
  When does the subject follow its verb? Every subject Y of a verb or auxiliary X is counted,
  pronouns and clauses included, but not the affixes of a morpheme-level treebank. In SUD, X is
  the auxiliary or copula where there is one and expletive subjects count; in UD, X is the
  lexical verb, and expletives and the subjects of non-verbal predicates are left out.
topic: order
wals: 82A
phenomenon:
  name: subjects
  scope:
    ud: pattern { * -[1=nsubj|csubj, !type]-> Y }
    sud: pattern { * -[1=subj, !type]-> Y }
  unseen: those whose head is not tagged as a verb
  least: 10%
scope:
  ud: pattern { X -[1=nsubj|csubj, !type]-> Y; X[upos=VERB|AUX] }
  sud: pattern { X -[1=subj, !type]-> Y; X[upos=VERB|AUX] }
nodes: {X: verb, Y: subject}
conclusion: X << Y
outcomes:
  holds: the subject follows the verb
  fails: the subject precedes the verb
