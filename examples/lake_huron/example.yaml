kind: respecify
title: Is Lake Huron falling?
source: Its level in feet, 1875-1972; Brockwell and Davis (1991), Series A
description: >-
  A straight line falls by six standard errors, but its residuals are far from independent. With
  last year's level in the model no departure is found, and the interval for the fall contains zero.
data: levels.csv
model: level ~ year
order_by: year
