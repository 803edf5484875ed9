kind: regression
title: Tobacco budworms, by dose and sex
source: Collett (1991), as given in chapter 7 of Venables and Ripley (2002)
description: >-
  Batches of 20 moths were exposed to doses of an insecticide, in micrograms, and those killed or
  knocked down were counted. Are the sexes' logistic curves parallel? The likelihood-ratio test
  sees no reason to doubt it, yet the rule narrowly prefers separate slopes. We predict the
  share affected at two doses that were not tried.
data: moths.csv
family: binomial
full: cbind(affected, unaffected) ~ sex * log2(dose)
reduced: cbind(affected, unaffected) ~ sex + log2(dose)
predict: doses.csv
claims:
  - paper: R's glm
    where: on the budworms
    claim: The deviance that separate slopes remove
    printed: 1.7633
    value: test.statistic
