title: Order of object and verb
description: >
  When does an object come before its verb? Each noun, proper noun or pronoun Y that is the
  direct object of a verb X is counted. Clitics and relative pronouns are included;
  nominal-object-order leaves them out, as WALS does.
topic: order
phenomenon:
  name: objects
  scope:
    ud: pattern { * -[1=obj]-> Y; Y[upos=NOUN|PROPN|PRON] }
    sud: pattern { X -[1=comp, 2=obj]-> Y; X[upos<>ADP|SCONJ|PART]; Y[upos=NOUN|PROPN|PRON] }
  unseen: affixes, or those whose head is not tagged VERB
  least: 10%
scope:
  ud: pattern { X -[1=obj, !type]-> Y; X[upos=VERB]; Y[upos=NOUN|PROPN|PRON] }
  sud: pattern { X -[1=comp, 2=obj, !type]-> Y; X[upos=VERB]; Y[upos=NOUN|PROPN|PRON] }
nodes: {X: verb, Y: object}
conclusion: Y << X
outcomes:
  holds: the object precedes the verb
  fails: the object follows the verb
