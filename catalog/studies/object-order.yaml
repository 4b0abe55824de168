title: Order of object and verb
description: >
  When does an object come before its verb? Each noun, proper noun or pronoun Y that is the direct
  object of a verb X is counted, and Q is true when it comes first. Clitics and relative pronouns
  are included; nominal-object-order leaves them out, as WALS does.
topic: order
scope:
  ud: pattern { X -[1=obj]-> Y; X[upos=VERB]; Y[upos=NOUN|PROPN|PRON] }
  sud: pattern { X -[1=comp, 2=obj]-> Y; X[upos=VERB]; Y[upos=NOUN|PROPN|PRON] }
conclusion: Y << X
