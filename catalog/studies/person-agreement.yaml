title: Person agreement
description: >
  When do two linked words agree in person? Every dependency whose governor X and dependent Y
  both have Person is counted, whatever the relation. Most treebanks give nouns no Person, so
  these are mainly pronouns and verbs; SUD also links a subject to its auxiliary, which UD does
  not.
topic: agreement
phenomenon:
  name: pronouns that depend on a verb
  scope: pattern { X -[!type]-> Y; X[upos=VERB|AUX]; Y[upos=PRON] }
  unseen: those where a word has no plain Person
  least: 20%
scope: pattern { X -> Y; X[Person]; Y[Person] }
nodes: {X: governor, Y: dependent}
conclusion: X.Person = Y.Person
outcomes:
  holds: the linked words agree in person
  fails: the linked words differ in person
exclude: ['.*\.Person']
