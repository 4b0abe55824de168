title: Order of demonstrative and noun
description: >
  Does a demonstrative come before its noun? Each determiner Y of a common noun X that has
  PronType=Dem is counted, in UD and SUD alike. A treebank that does not mark PronType on
  determiners gives no data.
topic: order
scope: pattern { X -[1=det]-> Y; X[upos=NOUN]; Y[PronType=Dem] }
nodes: {X: noun, Y: demonstrative}
conclusion: Y << X
outcomes:
  holds: the demonstrative precedes the noun
  fails: the demonstrative follows the noun
