title: Order of auxiliary and verb
description: >
  Does an auxiliary come before the verb it goes with? Each auxiliary Y of a verb or verbal noun
  X is counted, whether it inflects or is a particle, copulas aside. In UD all auxiliaries
  depend on the lexical verb; in SUD each governs the next verb of the chain, so X may be
  another auxiliary.
topic: order
phenomenon:
  name: auxiliaries
  scope:
    ud: pattern { * -[1=aux]-> Y }
    sud: pattern { Y -[1=comp, 2=aux]-> X }
  unseen: affixes, or those whose head is no verb
  least: 10%
scope:
  ud: pattern { X -[1=aux, !type]-> Y; X[upos=VERB]|[upos=NOUN, VerbForm=Vnoun] }
  sud: |-
    pattern { Y -[1=comp, 2=aux, !type]-> X; X[upos=VERB|AUX]|[upos=NOUN, VerbForm=Vnoun] }
    without { X[upos=AUX]; X -[2=pred]-> P }
nodes: {X: verb, Y: auxiliary}
conclusion: Y << X
outcomes:
  holds: the auxiliary precedes the verb
  fails: the auxiliary follows the verb
