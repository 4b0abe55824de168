title: Order of demonstrative and noun
description: >
  Does a demonstrative come before its noun? Each determiner Y of a common noun X that has
  PronType=Dem is counted, in UD and SUD alike, and Q is true when the demonstrative comes
  first. A treebank that does not mark PronType on determiners gives no data.
topic: order
scope: pattern { X -[1=det]-> Y; X[upos=NOUN]; Y[PronType=Dem] }
conclusion: Y << X
