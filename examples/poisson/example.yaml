kind: draws
title: A Poisson regression, from posterior draws
source: Simulated by the workflow
description: >-
  The rule needs only draws under each model. These come from a random-walk sampler, so they are
  autocorrelated. The intercept is a nuisance parameter and stays out of the loss.
full: ../../results/simulated/poisson_full.csv
reduced: ../../results/simulated/poisson_reduced.csv
parameters: [dose, age]
