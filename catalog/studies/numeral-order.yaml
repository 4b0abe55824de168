title: Order of numeral and noun
description: >
  Does a numeral come before the noun it counts? Each numeral Y written in words that modifies a
  common noun X is counted; figures and Roman numerals are left out because many are years or
  labels ("page 12") attached in the same way. The relation is nummod in UD and det or mod in
  SUD.
topic: order
phenomenon:
  name: numerals in words
  scope: |-
    pattern { Y[upos=NUM] }
    without { Y[form=/.*[0-9٠-٩۰-۹०-९০-৯０-９].*|[IVXLC]+/] }
  unseen: those that count no common noun, or go through a classifier
  least: 10%
scope:
  ud: |-
    pattern { X -[1=nummod]-> Y; X[upos=NOUN]; Y[upos=NUM] }
    without { Y[form=/.*[0-9٠-٩۰-۹०-९০-৯０-９].*|[IVXLC]+/] }
  sud: |-
    pattern { X -[1=det|mod]-> Y; X[upos=NOUN]; Y[upos=NUM] }
    without { Y[form=/.*[0-9٠-٩۰-۹०-९০-৯０-９].*|[IVXLC]+/] }
nodes: {X: noun, Y: numeral}
conclusion: Y << X
outcomes:
  holds: the numeral precedes the noun
  fails: the numeral follows the noun
