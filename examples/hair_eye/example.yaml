kind: table
title: Hair colour by eye colour
source: Snee (1974)
description: A table with strong dependence, for Goutis and Robert's Example 3.
data: counts.csv
alpha: {from: 0.01, to: 100, points: 41}
