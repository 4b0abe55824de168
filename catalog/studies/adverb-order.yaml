title: Order of adverb and verb
description: >
  Does an adverb come before the lexical verb? Each adverb Y that modifies a verbal clause is
  counted, unless it has Polarity=Neg. In SUD the governor X may be an auxiliary, so the order
  is that with the lexical verb, which is X itself in UD.
topic: order
phenomenon:
  name: adverbs
  scope: pattern { Y[upos=ADV] }
  unseen: those that modify no verb
  least: 10%
scope:
  ud: |-
    pattern { X -[1=advmod]-> Y; X[upos=VERB]; Y[upos=ADV] }
    without { Y[Polarity=Neg] }
  sud: |-
    pattern { X -[1=mod]-> Y; X[upos=VERB|AUX]; Y[upos=ADV] }
    without { Y[Polarity=Neg] }
    without { X[upos=AUX]; X -[2=pred]-> P }
    without { X -[2=aux]-> A; A[upos=AUX]; A -[2=pred]-> P }
nodes: {X: verb, Y: adverb}
conclusion:
  ud: Y << X
  sud: |-
    without { X[upos=VERB]; X << Y }
    without { X -[2=aux]-> V; V[upos=VERB]; V << Y }
    without { X -[2=aux]-> A; A -[2=aux]-> V; V << Y }
outcomes:
  holds: the adverb precedes the verb
  fails: the adverb follows the verb
exclude: ['Y\.(parent\.)?position']
