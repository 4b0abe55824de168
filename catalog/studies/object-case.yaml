title: Accusative objects
description: >
  When is a direct object in the accusative, and when in another case such as the partitive,
  genitive or nominative? Each object Y of a verb X that has Case is counted, as accusative if
  its value is or includes Acc. The relation is obj in UD and comp:obj in SUD, where clausal
  objects share that label and are set aside.
topic: case
phenomenon:
  name: objects of verbs
  scope:
    ud: pattern { X -[1=obj]-> Y; X[upos=VERB] }
    sud: pattern { X -[1=comp, 2=obj]-> Y; X[upos=VERB]; Y[upos=NOUN|PROPN|PRON] }
  unseen: those with no Case
  least: 50%
scope:
  ud: pattern { X -[1=obj]-> Y; X[upos=VERB]; Y[Case] }
  sud: pattern { X -[1=comp, 2=obj]-> Y; X[upos=VERB]; Y[Case, upos<>VERB|AUX|SCONJ] }
nodes: {X: verb, Y: object}
conclusion: Y[Case=re".*Acc.*"]
outcomes:
  holds: the object is accusative
  fails: the object is in a case other than the accusative
exclude: ['Y\.(child\.)?Case']
