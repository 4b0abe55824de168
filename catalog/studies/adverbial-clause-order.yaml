title: Order of adverbial clause and main verb
description: >
  Does an adverbial clause come before the verb it modifies? Each such clause Y, finite or not,
  is counted with the verb X of the main clause. UD has the relation advcl; in SUD, Y is a
  modifier that is a subordinator, a verb, or an adposition with a clause as its complement.
topic: order
phenomenon:
  name: adverbial clauses
  scope:
    ud: pattern { * -[1=advcl]-> Y }
    sud: |-
      pattern { X -[1=mod|udep]-> Y; X[upos<>NOUN|PROPN|PRON]; Y[upos=SCONJ|VERB|AUX|ADP] }
      without { Y[upos=ADP]; Y -[1=comp]-> C; C[upos<>VERB|AUX|SCONJ] }
  unseen: those whose main predicate is not tagged VERB
  least: 10%
scope:
  ud: pattern { X -[1=advcl]-> Y; X[upos=VERB] }
  sud: |-
    pattern { X -[1=mod|udep]-> Y; X[upos=VERB|AUX]; Y[upos=SCONJ|VERB|AUX|ADP] }
    without { Y[upos=ADP]; Y -[1=comp]-> C; C[upos<>VERB|AUX|SCONJ] }
    without { Y[ExtPos=ADV] }
    without { X[upos=AUX]; X -[2=pred]-> P }
    without { X -[2=aux]-> A; A[upos=AUX]; A -[2=pred]-> P }
nodes: {X: main verb, Y: adverbial clause}
conclusion: Y << X
outcomes:
  holds: the adverbial clause precedes the main verb
  fails: the adverbial clause follows the main verb
