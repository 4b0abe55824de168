title: Nouns without a determiner
description: >
  When does a common noun go without a determiner? Each common noun X is counted, unless it is a
  dependent part of a compound, name or fixed expression. It has none when no word tagged DET
  determines it. Numerals and possessive pronouns are not DET, so UD and SUD give the same
  answer although they attach these differently.
topic: omission
scope:
  ud: |-
    pattern { X[upos=NOUN] }
    without { H -[1=compound|flat|fixed|goeswith]-> X }
  sud: |-
    pattern { X[upos=NOUN] }
    without { H -[1=compound|flat|unk|goeswith]-> X }
    without { X[InIdiom=Yes] }
nodes: {X: noun}
conclusion: without { X -[1=det]-> D; D[upos=DET] }
outcomes:
  holds: the noun has no determiner
  fails: the noun has a determiner
exclude: ['X\.child\..*']
