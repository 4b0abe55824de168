title: Agreement of noun and adjective
description: >
  When does an attributive adjective agree with its noun? Each adjective Y that modifies a
  common noun X is counted if both have Number, or both Gender. They agree when they differ in
  none of Number, Gender and Case, as far as both are marked; a form that serves several values
  (Gender=Fem,Neut) differs from none, and nor does the number of a plurale tantum, a collective
  or a count form. The relation is amod in UD and mod in SUD.
topic: agreement
phenomenon:
  name: adjectives on nouns
  scope:
    ud: pattern { X -[1=amod|acl]-> Y; X[upos=NOUN|PROPN]; Y[upos=ADJ] }
    sud: pattern { X -[1=mod]-> Y; X[upos=NOUN|PROPN]; Y[upos=ADJ] }
  unseen: those where a word has neither Number nor Gender
scope:
  ud: |-
    pattern { X -[1=amod]-> Y; X[upos=NOUN]; Y[upos=ADJ, Number]|[upos=ADJ, Gender] }
    without { X[!Number]; Y[!Gender] }
    without { X[!Gender]; Y[!Number] }
    without { X[!Number, !Gender] }
  sud: |-
    pattern { X -[1=mod]-> Y; X[upos=NOUN]; Y[upos=ADJ, Number]|[upos=ADJ, Gender] }
    without { X[!Number]; Y[!Gender] }
    without { X[!Gender]; Y[!Number] }
    without { X[!Number, !Gender] }
    without { X -[deep=relcl]-> Y }
nodes: {X: noun, Y: adjective}
conclusion: |-
  without {
    X.Number <> Y.Number; X.Number <> re".*,.*"; Y.Number <> re".*,.*";
    X.Number <> Ptan; X.Number <> Coll; X.Number <> Count
  }
  without { X.Gender <> Y.Gender; X.Gender <> re".*,.*"; Y.Gender <> re".*,.*" }
  without { X.Case <> Y.Case; X.Case <> re".*,.*"; Y.Case <> re".*,.*" }
outcomes:
  holds: the adjective agrees with the noun
  fails: the adjective and the noun disagree
exclude: ['.*\.(Number|Gender|Case)']
