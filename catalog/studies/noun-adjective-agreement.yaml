title: Agreement of noun and adjective
description: >
  When does an attributive adjective agree with its noun? Each adjective Y that modifies a
  common noun X is counted if both have Number, and Q is true when they differ in none of
  Number, Gender and Case, as far as both are marked. The relation is amod in UD and mod in SUD.
topic: agreement
scope:
  ud: pattern { X -[1=amod]-> Y; X[upos=NOUN, Number]; Y[upos=ADJ, Number] }
  sud: |-
    pattern { X -[1=mod]-> Y; X[upos=NOUN, Number]; Y[upos=ADJ, Number] }
    without { X -[deep=relcl]-> Y }
conclusion: |-
  without { X.Number <> Y.Number }
  without { X.Gender <> Y.Gender }
  without { X.Case <> Y.Case }
exclude: ['.*\.(Number|Gender|Case)']
