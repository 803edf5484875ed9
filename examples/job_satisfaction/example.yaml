kind: table
title: Income by job satisfaction
source: 1996 General Social Survey, in Agresti (2002), table 2.8
description: A small table with an empty cell, for Goutis and Robert's Example 3.
data: counts.csv
alpha: {from: 0.01, to: 100, points: 41}
