title: Number agreement
description: >
  When do two linked words agree in number? Every dependency whose governor X and dependent Y
  both have Number is counted, whatever the relation. UD links nouns across an adposition and
  subjects to participles, where SUD links subjects to the inflected auxiliary, so the two
  schemes count different pairs.
topic: agreement
phenomenon:
  name: dependents that could inflect
  scope: pattern { X -> Y; X[upos]; Y[upos=NOUN|PROPN|PRON|VERB|AUX|ADJ|DET|NUM] }
  unseen: those where a word has no plain Number
  least: 10%
scope: pattern { X -> Y; X[Number]; Y[Number] }
nodes: {X: governor, Y: dependent}
conclusion: X.Number = Y.Number
outcomes:
  holds: the linked words agree in number
  fails: the linked words differ in number
exclude: ['.*\.Number']
