title: Order of demonstrative and noun
description: >
  Does a demonstrative come before its noun? Each word Y with PronType=Dem that determines a
  common noun X, or modifies it as an adjective does, is counted. A treebank that does not mark
  PronType on determiners gives no data.
topic: order
phenomenon:
  name: demonstratives on nouns
  scope: pattern { X -> Y; X[upos=NOUN|PROPN]; Y[PronType=re".*Dem.*"] }
  unseen: those attached as nouns or adverbs are
  least: 10%
scope: |-
  pattern { X -[1=det|amod|mod, !type]-> Y; X[upos=NOUN]; Y[PronType=re".*Dem.*"] }
  without { X -[1=mod]-> Y; Y[upos<>DET|ADJ] }
nodes: {X: noun, Y: demonstrative}
conclusion: Y << X
outcomes:
  holds: the demonstrative precedes the noun
  fails: the demonstrative follows the noun
