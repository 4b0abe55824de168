title: Gender agreement
description: >
  When do two linked words agree in gender? Every dependency whose governor X and dependent Y
  both have Gender is counted, whatever the relation. UD links nouns across an adposition, and
  subjects to their predicates across an auxiliary, so it counts more pairs than SUD, many of
  which match only by chance.
topic: agreement
phenomenon:
  name: dependents that could inflect
  scope: pattern { X -> Y; X[upos]; Y[upos=NOUN|PROPN|PRON|VERB|AUX|ADJ|DET|NUM] }
  unseen: those where a word has no plain Gender
  least: 10%
scope: pattern { X -> Y; X[Gender]; Y[Gender] }
nodes: {X: governor, Y: dependent}
conclusion: X.Gender = Y.Gender
outcomes:
  holds: the linked words agree in gender
  fails: the linked words differ in gender
exclude: ['.*\.Gender']
