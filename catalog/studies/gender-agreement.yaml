title: Gender agreement
description: >
  When do two linked words agree in gender? Every dependency whose governor X and dependent Y
  both have Gender is counted, whatever the relation, and Q is true when the two values are the
  same. UD links nouns across an adposition, and subjects to their predicates across an
  auxiliary, so it counts more pairs than SUD, many of which match only by chance.
topic: agreement
scope: pattern { X -> Y; X[Gender]; Y[Gender] }
conclusion: X.Gender = Y.Gender
exclude: ['.*\.Gender']
