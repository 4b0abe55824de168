title: Order of pronoun object and verb
description: >
  Does a pronoun object come before its verb? Each pronoun Y that is the direct object of a verb
  X is counted, whether clitic, relative or interrogative. The relation is obj in UD and
  comp:obj in SUD; reflexives annotated as expletives are left out of both.
topic: order
phenomenon:
  name: pronoun objects
  scope:
    ud: pattern { * -[1=obj]-> Y; Y[upos=PRON] }
    sud: pattern { X -[1=comp, 2=obj]-> Y; X[upos<>ADP|SCONJ|PART]; Y[upos=PRON] }
  unseen: affixes, or those whose head is not tagged VERB
  least: 10%
scope:
  ud: pattern { X -[1=obj, !type]-> Y; X[upos=VERB]; Y[upos=PRON] }
  sud: pattern { X -[1=comp, 2=obj, !type]-> Y; X[upos=VERB]; Y[upos=PRON] }
nodes: {X: verb, Y: object pronoun}
conclusion: Y << X
outcomes:
  holds: the object pronoun precedes the verb
  fails: the object pronoun follows the verb
