kind: check
title: Is the Nile's flow in steady decline?
source: Annual flow at Aswan, 1871-1970, in hundreds of millions of cubic metres; Cobb (1978)
description: >-
  A straight line falls by more than five standard errors, which suggests a steady decline. That
  inference holds only if the line is adequate. The next example respecifies the model.
data: flow.csv
model: flow ~ year
order_by: year
