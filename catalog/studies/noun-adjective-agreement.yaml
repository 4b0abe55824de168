title: Agreement of noun and adjective
description: >
  When does an attributive adjective agree with its noun? Each adjective Y that modifies a
  common noun X is counted if both have Number. They agree when they differ in none of Number,
  Gender and Case, as far as both are marked. The relation is amod in UD and mod in SUD.
topic: agreement
scope:
  ud: pattern { X -[1=amod]-> Y; X[upos=NOUN, Number]; Y[upos=ADJ, Number] }
  sud: |-
    pattern { X -[1=mod]-> Y; X[upos=NOUN, Number]; Y[upos=ADJ, Number] }
    without { X -[deep=relcl]-> Y }
nodes: {X: noun, Y: adjective}
conclusion: |-
  without { X.Number <> Y.Number }
  without { X.Gender <> Y.Gender }
  without { X.Case <> Y.Case }
outcomes:
  holds: the adjective agrees with the noun
  fails: the adjective does not agree with the noun
exclude: ['.*\.(Number|Gender|Case)']
