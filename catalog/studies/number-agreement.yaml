title: Number agreement
description: >
  When do two linked words agree in number? Every dependency whose governor X and dependent Y
  both have Number is counted, whatever the relation, and Q is true when the two values are the
  same. UD links nouns across an adposition and subjects to participles, where SUD links
  subjects to the inflected auxiliary, so the two schemes count different pairs.
topic: agreement
scope: pattern { X -> Y; X[Number]; Y[Number] }
conclusion: X.Number = Y.Number
exclude: ['.*\.Number']
