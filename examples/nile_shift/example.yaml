kind: regression
title: The Nile's flow, with one shift after 1898
source: Annual flow at Aswan, 1871-1970; the change point is that of Cobb (1978)
description: >-
  The respecified model has one drop in level. Beside it the decline is gone: a trend is small and
  upward, and the rule is nearly indifferent to it. The selected model passes its own check.
data: ../nile/flow.csv
full: flow ~ I(year > 1898) + year
reduced: flow ~ I(year > 1898)
order_by: year
