title: Order of subordinator and clause
description: >
  Does a subordinating conjunction open or close its clause? Each subordinator Y is counted with
  the head X of its clause. It is a mark dependent of the predicate in UD and governs the finite
  verb in SUD.
topic: order
phenomenon:
  name: words that mark a subordinate clause
  scope:
    ud: pattern { * -[1=mark]-> Y }
    sud: pattern { Y -[1=comp]-> X; Y[upos=SCONJ|ADP|PART]; X[upos=VERB|AUX] }
  unseen: those tagged as adpositions or particles
  least: 10%
scope:
  ud: pattern { X -[1=mark]-> Y; Y[upos=SCONJ] }
  sud: pattern { Y -[1=comp]-> X; Y[upos=SCONJ] }
nodes: {X: predicate, Y: subordinator}
conclusion: Y << X
outcomes:
  holds: the subordinator precedes the predicate
  fails: the subordinator follows the predicate
