kind: means
title: Coaching effects in eight schools
source: Rubin (1981), as rounded in Gelman and others, Bayesian Data Analysis
description: Is one common effect a better estimate than eight separate ones?
data: effects.csv
value: effect
se: se
