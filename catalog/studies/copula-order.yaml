title: Order of copula and predicate
description: >
  Does the copula come before a non-verbal predicate? Each copula Y tagged AUX is counted with
  its predicate X. The copula depends on the predicate in UD (cop) and governs it in SUD
  (comp:pred).
topic: order
scope:
  ud: pattern { X -[1=cop]-> Y; Y[upos=AUX] }
  sud: pattern { Y -[1=comp, 2=pred]-> X; Y[upos=AUX] }
nodes: {X: predicate, Y: copula}
conclusion: Y << X
outcomes:
  holds: the copula precedes the predicate
  fails: the copula follows the predicate
