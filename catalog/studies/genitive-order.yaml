title: Order of genitive and noun
description: >
  Does a possessor or other genitive noun come before the noun X it modifies? A modifier Y
  counts if it is labelled as a possessor, or else if it has no case but the genitive and no
  adposition but a genitive one (the scope lists them: add your language's). Y is the noun in UD
  and its adposition, where there is one, in SUD.
topic: order
phenomenon:
  name: nouns that modify a noun
  scope:
    ud: pattern { X -[1=nmod|poss]-> Y; X[upos=NOUN]; Y[upos=NOUN|PROPN] }
    sud: pattern { X -[1=udep|mod]-> Y; X[upos=NOUN]; Y[upos=NOUN|PROPN|ADP] }
  unseen: those in another case, or with an adposition that the scope does not list
  least: 20%
scope:
  ud: |-
    pattern {
      X -[nmod|nmod:poss|nmod:gen|nmod:att|nmod:gsubj|nmod:gobj|compound:smixut|poss]-> Y;
      X[upos=NOUN]; Y[upos=NOUN|PROPN]
    }
    without { X -[nmod]-> Y; Y[Case<>re".*Gen.*"] }
    without { X -[nmod]-> Y; Y -[1=case]-> C; C[lemma<>of|de|di|van|von|"של"|"の"|"的"|"之"|"의"] }
    without { X -[nmod]-> Y; Y -[1=case]-> C; C[!lemma, form<>of|de|di|van|von|"של"|"の"|"的"|"之"|"의"] }
  sud: |-
    pattern { X -[1=udep|mod]-> Y; X[upos=NOUN]; Y[upos=NOUN|PROPN|ADP|PART] }
    without { X -[^udep|mod|udep@poss|mod@poss|mod:poss|udep@gen|udep@att]-> Y }
    without { X -[udep|mod]-> Y; Y[Case<>re".*Gen.*"] }
    without { X -[udep|mod]-> Y; Y[upos=ADP|PART, lemma<>of|de|di|van|von|"של"|"の"|"的"|"之"|"의"] }
    without { Y[upos=ADP|PART]; Y -[1=comp]-> C; C[upos<>NOUN|PROPN] }
nodes: {X: noun, Y: genitive}
conclusion: Y << X
outcomes:
  holds: the genitive precedes the noun
  fails: the genitive follows the noun
