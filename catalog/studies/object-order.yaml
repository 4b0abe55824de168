title: Order of object and verb
description: >
  When does an object come before its verb? Each noun, proper noun or pronoun Y that is the
  direct object of a verb X is counted. Clitics and relative pronouns are included;
  nominal-object-order leaves them out, as WALS does.
topic: order
scope:
  ud: pattern { X -[1=obj]-> Y; X[upos=VERB]; Y[upos=NOUN|PROPN|PRON] }
  sud: pattern { X -[1=comp, 2=obj]-> Y; X[upos=VERB]; Y[upos=NOUN|PROPN|PRON] }
nodes: {X: verb, Y: object}
conclusion: Y << X
outcomes:
  holds: the object precedes the verb
  fails: the object follows the verb
