kind: regression
title: Heat evolved by Portland cement
source: Woods, Steinour and Starke (1932); Hald (1952)
description: >-
  Goutis and Robert's Example 2. The heat is in calories per gram, and the four ingredients are
  percentages of weight.
data: cement.csv
full: heat ~ x1 + x2 + x3 + x4
reduced: heat ~ x1 + x2
loss: difference
n0: {from: 1.0e-4, to: 100, points: 241}  # Assumed: the paper gives no range.
at: {x1: 7, x2: 26, x3: 6, x4: 60}        # Assumed: the paper gives no point. This is the first row.
