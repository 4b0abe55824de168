title: Person agreement
description: >
  When do two linked words agree in person? Every dependency whose governor X and dependent Y
  both have Person is counted, whatever the relation. Most treebanks give nouns no Person, so
  these are mainly pronouns and verbs; SUD also links a subject to its auxiliary, which UD does
  not.
topic: agreement
scope: pattern { X -> Y; X[Person]; Y[Person] }
nodes: {X: governor, Y: dependent}
conclusion: X.Person = Y.Person
outcomes:
  holds: the two words agree in person
  fails: the two words differ in person
exclude: ['.*\.Person']
