kind: regression
title: The Nile's flow, with one shift after 1898
source: Annual flow at Aswan, 1871-1970; the change point is that of Cobb (1978)
description: >-
  The respecified model has one drop in level. The rule then asks whether a trend is worth adding,
  and the selected model is checked in its turn.
data: ../nile/flow.csv
full: flow ~ I(year > 1898) + year
reduced: flow ~ I(year > 1898)
order_by: year
