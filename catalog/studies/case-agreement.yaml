title: Case agreement
description: >
  When do two linked words agree in case? Every dependency whose governor X and dependent Y both
  have Case is counted, whatever the relation, and Q is true when the two values are the same.
  UD also links nouns across an adposition, which SUD does not; a treebank without Case gives no
  data.
topic: agreement
scope: pattern { X -> Y; X[Case]; Y[Case] }
conclusion: X.Case = Y.Case
exclude: ['.*\.Case']
