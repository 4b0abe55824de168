title: Nouns without a determiner
description: >
  When does a common noun go without a determiner? Each common noun X is counted, unless it is a
  verbal noun or a dependent part of a compound, name or fixed expression. An article that is
  part of the noun (Definite=Def, as in Arabic or Swedish) is a determiner. Numerals and
  possessive pronouns are not, so UD and SUD give the same answer although they attach these
  differently.
topic: omission
phenomenon:
  name: common nouns
  scope: pattern { X[upos=NOUN] }
  unseen: parts of compounds and names
  needs: pattern { * -[1=det]-> D }
scope:
  ud: |-
    pattern { X[upos=NOUN, !VerbForm] }
    without { H -[1=compound|flat|fixed|goeswith]-> X }
  sud: |-
    pattern { X[upos=NOUN, !VerbForm] }
    without { H -[1=compound|flat|unk|goeswith]-> X }
    without { X[InIdiom=Yes] }
nodes: {X: noun}
conclusion: |-
  without { X -[1=det]-> D; D[upos=DET]|[upos<>NUM, !Poss] }
  without { X[Definite=Def|Spec|Com] }
outcomes:
  holds: the noun has no determiner
  fails: the noun has a determiner
