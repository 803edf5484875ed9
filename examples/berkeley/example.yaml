kind: table
title: Admissions to Berkeley, within departments
source: >-
  Applicants to the six largest departments in 1973, from the study of Bickel, Hammel and O'Connell
  (1975), as tabulated in R's UCBAdmissions
description: >-
  Summed over departments, men were admitted more often than women. Within departments the
  dependence comes from A alone, where women were admitted more often: Simpson's paradox.
data: admissions.csv
rows: gender
columns: decision
count: applicants
given: department
claims:
  - paper: R's mantelhaen.test
    where: on the Berkeley admissions
    claim: The Mantel-Haenszel statistic, with its continuity correction
    printed: 1.4269
    value: mantel_haenszel.corrected_statistic
