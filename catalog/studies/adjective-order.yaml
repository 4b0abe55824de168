title: Order of adjective and noun
description: >
  Does an attributive adjective come before its noun? Each adjective Y that modifies a common
  noun X is counted. The relation is amod in UD and mod in SUD, where adjectives that head a
  relative clause are set aside.
topic: order
wals: 87A
phenomenon:
  name: adjectives on nouns
  scope:
    ud: pattern { X -[1=amod|acl]-> Y; X[upos=NOUN|PROPN]; Y[upos=ADJ] }
    sud: pattern { X -[1=mod]-> Y; X[upos=NOUN|PROPN]; Y[upos=ADJ] }
  unseen: those annotated as clauses
  least: 10%
scope:
  ud: pattern { X -[1=amod]-> Y; X[upos=NOUN]; Y[upos=ADJ] }
  sud: |-
    pattern { X -[1=mod]-> Y; X[upos=NOUN]; Y[upos=ADJ] }
    without { X -[deep=relcl]-> Y }
nodes: {X: noun, Y: adjective}
conclusion: Y << X
outcomes:
  holds: the adjective precedes the noun
  fails: the adjective follows the noun
