title: Order of subject and verb
description: >
  Does a nominal subject come before its verb? Each noun or proper noun Y that is the subject of
  a verbal clause is counted, with its verb X. X is the lexical verb in UD but the auxiliary,
  where there is one, in SUD, so a subject that stands between the two gets opposite answers.
topic: order
wals: 82A
phenomenon:
  name: nominal subjects
  scope:
    ud: pattern { * -[1=nsubj]-> Y; Y[upos=NOUN|PROPN] }
    sud: pattern { * -[1=subj]-> Y; Y[upos=NOUN|PROPN] }
  unseen: those whose head is not tagged as a verb
  least: 10%
scope:
  ud: pattern { X -[1=nsubj]-> Y; X[upos=VERB]; Y[upos=NOUN|PROPN] }
  sud: |-
    pattern { X -[1=subj]-> Y; X[upos=VERB|AUX]; Y[upos=NOUN|PROPN] }
    without { X[upos=AUX]; X -[2=pred]-> P }
    without { X -[2=aux]-> A; A[upos=AUX]; A -[2=pred]-> P }
nodes: {X: verb, Y: subject}
conclusion: Y << X
outcomes:
  holds: the subject precedes the verb
  fails: the subject follows the verb
