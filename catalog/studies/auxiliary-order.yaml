title: Order of auxiliary and verb
description: >
  Does an auxiliary come before the verb it goes with? Each auxiliary Y of a verb X is counted,
  copulas aside. In UD all auxiliaries depend on the lexical verb; in SUD each governs the next
  verb of the chain, so X may be another auxiliary.
topic: order
scope:
  ud: pattern { X -[1=aux]-> Y; X[upos=VERB]; Y[upos=AUX] }
  sud: |-
    pattern { Y -[1=comp, 2=aux]-> X; X[upos=VERB|AUX]; Y[upos=AUX] }
    without { X[upos=AUX]; X -[2=pred]-> P }
nodes: {X: verb, Y: auxiliary}
conclusion: Y << X
outcomes:
  holds: the auxiliary precedes the verb
  fails: the auxiliary follows the verb
