title: Order of relative clause and noun
description: >
  Does a relative clause come before its noun? Each relative clause Y on a noun or proper noun X
  is counted. Y is the predicate in UD (acl:relcl) and the finite verb or the relativiser in SUD
  (mod@relcl); a treebank that does not use the relcl subtype gives no data.
topic: order
phenomenon:
  name: clauses that modify a noun
  scope:
    ud: pattern { X -[1=acl]-> Y; X[upos=NOUN|PROPN] }
    sud: pattern { X -[1=mod]-> Y; X[upos=NOUN|PROPN]; Y[upos=VERB|AUX|SCONJ] }
  unseen: those that are not labelled relcl
  least: 10%
scope:
  ud: pattern { X -[1=acl, 2=relcl]-> Y; X[upos=NOUN|PROPN] }
  sud: pattern { X -[1=mod, deep=relcl]-> Y; X[upos=NOUN|PROPN] }
nodes: {X: noun, Y: relative clause}
conclusion: Y << X
outcomes:
  holds: the relative clause precedes the noun
  fails: the relative clause follows the noun
