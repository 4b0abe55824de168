title: Order of negation and verb
description: >
  Does a negative word come before the lexical verb? Each negative particle, adverb or auxiliary
  Y of a verb is counted (French "ne" and "pas" are two). It is known by Polarity=Neg or,
  failing that, by its tag, its label or one of a few lemmas. Negative affixes are not words,
  and are not counted. In SUD, X may be an auxiliary, so the order is that with the lexical
  verb, which is X itself in UD.
topic: order
phenomenon:
  name: negations of verbs
  scope: |-
    pattern {
      Y[upos=VERB|AUX|PART|ADV];
      Y[Polarity=Neg]|[PartType=Neg]|[upos=PART, PronType=Neg]|[xpos=neg|NEG]
        |[lemma=not|nicht|niet|inte|ikke|ekki|non|nem|"não"|"не"|"δεν"]
    }
    without { X -> Y; X[upos<>VERB|AUX, !VerbForm]; Y[upos=PART|ADV] }
    without { * -[1=root|discourse|conj]-> Y; Y[upos=PART|ADV] }
  unseen: those that are part of the verb or copula itself
  least: 50%
scope:
  ud: |-
    pattern {
      X -[1=advmod|aux|mark|compound|neg|dep, !type]-> Y;
      X[upos=VERB]|[upos=NOUN, VerbForm=Vnoun]; Y[upos=PART|ADV|AUX]
    }
    without { Y[Polarity<>Neg]|[PartType<>Neg, !Polarity]|[upos=ADV, Degree] }
    % Without Polarity, something else must say that it is negative.
    without {
      X -[^neg|advmod:neg|aux:neg]-> Y;
      Y[!Polarity, !PartType]; Y[!PronType]|[PronType<>Neg]|[upos<>PART];
      Y[!xpos]|[xpos<>neg|NEG]; Y[!lemma]|[lemma<>not|nicht|niet|inte|ikke|ekki|non|nem|"não"|"не"|"δεν"]
    }
  sud: |-
    pattern {
      X[upos=VERB|AUX]; Y[upos=PART|ADV|AUX];
      Y[Polarity=Neg]|[PartType=Neg]|[upos=PART, PronType=Neg]|[xpos=neg|NEG]
        |[lemma=not|nicht|niet|inte|ikke|ekki|non|nem|"não"|"не"|"δεν"]
    }
    % A particle or adverb modifies X, and an auxiliary governs it.
    without { Y[upos=PART|ADV]; G -> Y }
    without { Y[upos=AUX]; G -> X }
    without { X -[^mod|mod:neg|mod@neg|udep]-> Y }
    without { Y -[^comp:aux|comp:aux@tense|comp:aux@pass|comp:aux@neg]-> X }
    without { Y[upos=ADV, Degree] }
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
