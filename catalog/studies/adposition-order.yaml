title: Order of adposition and noun
description: >
  Does the language use prepositions or postpositions? Each adposition Y with a noun or proper
  noun X as its complement is counted. The adposition is a case dependent of the noun in UD and
  governs it in SUD, as comp:obj or, from release 2.19, as comp.
topic: order
wals: 85A
phenomenon:
  name: adpositions
  scope: pattern { Y[upos=ADP] }
  unseen: those of pronouns and clauses, or under another relation
  least: 10%
scope:
  ud: pattern { X -[1=case]-> Y; X[upos=NOUN|PROPN]; Y[upos=ADP] }
  sud: pattern { Y -[1=comp]-> X; X[upos=NOUN|PROPN]; Y[upos=ADP] }
nodes: {X: noun, Y: adposition}
conclusion: Y << X
outcomes:
  holds: the adposition precedes the noun
  fails: the adposition follows the noun
