# Rscript search.R PACKAGE DATA: the seconds that a peer's search takes, or nothing without it.
arguments <- commandArgs(trailingOnly = TRUE)
package <- arguments[1]
if (!requireNamespace(package, quietly = TRUE)) quit()
data <- read.csv(arguments[2])
predictors <- setdiff(names(data), "y")
search <- switch(package,
  BMS = function() BMS::bms(data[c("y", predictors)], mcmc = "enumerate", nmodel = 10, user.int = FALSE),
  BAS = function() BAS::bas.lm(y ~ ., data, method = "deterministic", prior = "g-prior"),
  leaps = function() leaps::regsubsets(y ~ ., data, nbest = 10, nvmax = length(predictors), really.big = TRUE),
  lmSubsets = function() lmSubsets::lmSelect(y ~ ., data, penalty = 1, nbest = 10)
)
cat(system.time(found <- search())[["elapsed"]], "\n")
if (package == "leaps") {
  # Under the fit loss and a flat prior, the best model has the least RSS / (n - k - 2).
  best <- summary(found)
  chosen <- best$which[which.min(best$rss / (nrow(data) - rowSums(best$which) - 2)), ]
  cat(predictors[chosen[-1]], "\n")
}
