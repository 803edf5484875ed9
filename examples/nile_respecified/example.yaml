kind: respecify
title: The Nile's flow, respecified from a steady decline
source: Annual flow at Aswan, 1871-1970; Cobb (1978) dates the change to 1898
description: >-
  The straight line of the example nile fails its check, and one lag does not mend it. One shift in
  level does, at the year that Cobb found. Beside that shift the data show no decline.
data: ../nile/flow.csv
model: flow ~ year
order_by: year
