kind: search
title: Wave damage to cargo ships
source: >-
  McCullagh and Nelder (1983), as tabulated in the R package MASS, without the classes that saw no
  service
description: >-
  Incidents of damage by type of ship, by the five years in which it was built, and by its period of
  operation. The months of service are the exposure, and so an offset.
data: damage.csv
family: poisson
full: incidents ~ type + factor(built) + factor(period) + type:factor(period) + offset(log(months))
