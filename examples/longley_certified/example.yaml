kind: regression
title: Longley's regression, against its certified values
source: Longley (1967); NIST's Statistical Reference Datasets
description: >-
  Longley showed that most programs of his day could not fit these collinear data to more than a
  few digits. Under a flat prior the full model's estimate is that of least squares, so each
  published value is a claim that this example checks.
data: ../longley/employment.csv
full: employed ~ deflator + gnp + unemployed + armed_forces + population + year
reduced: employed ~ 1
claims:
  - paper: Longley (1967)
    where: NIST's certified values
    claim: The coefficient of the year
    printed: 1829.15146461
    value: estimate.year
  - paper: Longley (1967)
    where: NIST's certified values
    claim: The coefficient of the price deflator
    printed: 15.06187227
    value: estimate.deflator
  - paper: Longley (1967)
    where: NIST's certified values
    claim: The coefficient of the gross national product
    printed: -0.0358191792926
    value: estimate.gnp
  - paper: Longley (1967)
    where: NIST's certified values
    claim: The F statistic of the regression, on 6 and 9 degrees of freedom
    printed: 330.285339234588
    tolerance: 1e-8
    value: test.statistic
