title: Subject inversion
description: >
  When does the subject follow its verb? Every subject Y of a verb or auxiliary X is counted,
  pronouns and clauses included. In SUD, X is the auxiliary or copula where there is one and
  expletive subjects count; in UD, X is the lexical verb, and expletives and the subjects of
  non-verbal predicates are left out.
topic: order
wals: 82A
scope:
  ud: pattern { X -[1=nsubj|csubj]-> Y; X[upos=VERB|AUX] }
  sud: pattern { X -[1=subj]-> Y; X[upos=VERB|AUX] }
nodes: {X: verb, Y: subject}
conclusion: X << Y
outcomes:
  holds: the subject follows the verb
  fails: the subject precedes the verb
