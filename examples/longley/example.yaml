kind: search
title: Employment in the United States, 1947-1962
source: Longley (1967)
description: Every submodel of six famously collinear predictors.
data: employment.csv
full: employed ~ .
