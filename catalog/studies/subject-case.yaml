title: Nominative subjects
description: >
  When is a subject in the nominative, and when in another case such as the ergative, genitive
  or partitive? Each subject Y of a verbal clause that has Case is counted, as nominative if its
  value is or includes Nom. The governor X is the lexical verb in UD and the auxiliary, where
  there is one, in SUD.
topic: case
phenomenon:
  name: subjects of verbs
  scope:
    ud: pattern { X -[1=nsubj, !type]-> Y; X[upos=VERB] }
    sud: pattern { X -[1=subj, !type]-> Y; X[upos=VERB|AUX] }
  unseen: those with no Case
  least: 50%
scope:
  ud: pattern { X -[1=nsubj, !type]-> Y; X[upos=VERB]; Y[Case] }
  sud: |-
    pattern { X -[1=subj, !type]-> Y; X[upos=VERB|AUX]; Y[Case] }
    without { X[upos=AUX]; X -[2=pred]-> P }
    without { X -[2=aux]-> A; A[upos=AUX]; A -[2=pred]-> P }
nodes: {X: verb, Y: subject}
conclusion: Y[Case=re".*Nom.*"]
outcomes:
  holds: the subject is nominative
  fails: the subject is in a case other than the nominative
exclude: ['Y\.(child\.)?Case']
