title: Order of negation and verb
description: >
  Does a negative word come before the lexical verb? Each particle or adverb Y with Polarity=Neg
  in a verbal clause is counted (French "ne" and "pas" are two); negative affixes and
  auxiliaries, and treebanks without Polarity, give no data. In SUD the governor X may be an
  auxiliary, so the order is that with the lexical verb, which is X itself in UD.
topic: order
scope:
  ud: pattern { X -[1=advmod]-> Y; X[upos=VERB]; Y[upos=PART|ADV, Polarity=Neg] }
  sud: |-
    pattern { X -[1=mod]-> Y; X[upos=VERB|AUX]; Y[upos=PART|ADV, Polarity=Neg] }
    without { X[upos=AUX]; X -[2=pred]-> P }
    without { X -[2=aux]-> A; A[upos=AUX]; A -[2=pred]-> P }
nodes: {X: verb, Y: negative word}
conclusion:
  ud: Y << X
  sud: |-
    without { X[upos=VERB]; X << Y }
    without { X -[2=aux]-> V; V[upos=VERB]; V << Y }
    without { X -[2=aux]-> A; A -[2=aux]-> V; V << Y }
outcomes:
  holds: the negative word precedes the verb
  fails: the negative word follows the verb
exclude: ['Y\.(parent\.)?position']
