title: Order of adjective and noun
description: >
  Does an attributive adjective come before its noun? Each adjective Y that modifies a common
  noun X is counted, and Q is true when the adjective comes first. The relation is amod in UD
  and mod in SUD, where adjectives that head a relative clause are set aside.
topic: order
wals: 87A
scope:
  ud: pattern { X -[1=amod]-> Y; X[upos=NOUN]; Y[upos=ADJ] }
  sud: |-
    pattern { X -[1=mod]-> Y; X[upos=NOUN]; Y[upos=ADJ] }
    without { X -[deep=relcl]-> Y }
conclusion: Y << X
