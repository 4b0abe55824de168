title: Case agreement
description: >
  When do two linked words agree in case? Every dependency whose governor X and dependent Y both
  have Case is counted, whatever the relation. UD also links nouns across an adposition, which
  SUD does not; a treebank without Case gives no data.
topic: agreement
phenomenon:
  name: links within noun phrases
  scope: pattern { X -> Y; X[upos=NOUN|PROPN|PRON|ADJ|NUM]; Y[upos=NOUN|PROPN|PRON|ADJ|DET|NUM] }
  unseen: those where a word has no Case
  least: 10%
scope: pattern { X -> Y; X[Case]; Y[Case] }
nodes: {X: governor, Y: dependent}
conclusion: X.Case = Y.Case
outcomes:
  holds: the linked words agree in case
  fails: the linked words differ in case
exclude: ['.*\.Case']
