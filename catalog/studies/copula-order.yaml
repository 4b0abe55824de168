title: Order of copula and predicate
description: >
  Does the copula come before a non-verbal predicate? Each copula Y, be it a verb, a particle or
  a pronoun, is counted with its predicate X. The copula depends on the predicate in UD (cop)
  and governs it in SUD (comp:pred), where full verbs share that label and are set aside.
topic: order
phenomenon:
  name: copulas
  scope:
    ud: pattern { * -[1=cop]-> Y }
    sud: pattern { Y -[1=comp, 2=pred]-> X }
  unseen: affixes, or those annotated as full verbs
  least: 10%
scope:
  ud: pattern { X -[1=cop, !type]-> Y }
  sud: pattern { Y -[1=comp, 2=pred, !type]-> X; Y[upos=AUX|PART|PRON] }
nodes: {X: predicate, Y: copula}
conclusion: Y << X
outcomes:
  holds: the copula precedes the predicate
  fails: the copula follows the predicate
