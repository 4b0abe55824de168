title: Order of nominal object and verb
description: >
  Does a nominal object come before its verb? Each noun or proper noun Y that is the direct
  object of a verb X is counted; pronouns have their own study, pronoun-object-order. An object
  marked by an adposition, as with Spanish "a", counts in UD only, since SUD makes the
  adposition its head.
topic: order
wals: 83A
phenomenon:
  name: nominal objects
  scope:
    ud: pattern { * -[1=obj]-> Y; Y[upos=NOUN|PROPN] }
    sud: pattern { X -[1=comp, 2=obj]-> Y; X[upos<>ADP|SCONJ|PART]; Y[upos=NOUN|PROPN] }
  unseen: those whose head is not tagged VERB
  least: 10%
scope:
  ud: pattern { X -[1=obj]-> Y; X[upos=VERB]; Y[upos=NOUN|PROPN] }
  sud: pattern { X -[1=comp, 2=obj]-> Y; X[upos=VERB]; Y[upos=NOUN|PROPN] }
nodes: {X: verb, Y: object}
conclusion: Y << X
outcomes:
  holds: the object precedes the verb
  fails: the object follows the verb
