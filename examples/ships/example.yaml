kind: search
title: Wave damage to cargo ships
source: >-
  McCullagh and Nelder (1983), as tabulated in the R package MASS, without the classes that saw no
  service
description: >-
  Incidents of damage by type of ship, by the five years in which it was built, and by its period of
  operation. The months of service are the exposure, and so an offset. Every term stays, but the
  counts vary more than a Poisson law allows, and the check points to the quasi family.
data: damage.csv
family: poisson
full: incidents ~ type + factor(built) + factor(period) + offset(log(months))
claims:
  - paper: R's glm
    where: on the cargo ships
    claim: The log ratio of the later period's rate of damage to the earlier one's
    printed: 0.384467
    value: estimate.C(period)[T.1975]
