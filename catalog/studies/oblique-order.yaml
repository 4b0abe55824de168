title: Order of oblique and verb
description: >
  Does an oblique noun phrase, argument or adjunct, come before the verb? Each oblique Y of a
  verbal clause is counted, with or without an adposition. In UD, Y is the noun and X the
  lexical verb; in SUD, Y is the adposition where there is one, and X may be the auxiliary.
topic: order
phenomenon:
  name: oblique nouns
  scope:
    ud: pattern { * -[1=obl]-> Y; Y[upos=NOUN|PROPN] }
    sud: |-
      pattern { X -[1=udep|mod|comp]-> Y; X[upos=VERB|AUX|ADJ|ADV]; Y[upos=NOUN|PROPN|ADP] }
      without { X -[2=obj|pred|aux|cleft]-> Y }
  unseen: those whose head is not tagged VERB
  least: 10%
scope:
  ud: pattern { X -[1=obl]-> Y; X[upos=VERB]; Y[upos=NOUN|PROPN] }
  sud: |-
    pattern { X -[1=udep|mod|comp]-> Y; X[upos=VERB|AUX]; Y[upos=NOUN|PROPN|ADP] }
    without { X -[2=obj|pred|aux|cleft]-> Y }
    without { Y[upos=ADP|PART]; Y -[1=comp]-> C; C[upos<>NOUN|PROPN] }
    without { Y[ExtPos=ADV] }
    without { X[upos=AUX]; X -[2=pred]-> P }
    without { X -[2=aux]-> A; A[upos=AUX]; A -[2=pred]-> P }
nodes: {X: verb, Y: oblique}
conclusion: Y << X
outcomes:
  holds: the oblique precedes the verb
  fails: the oblique follows the verb
