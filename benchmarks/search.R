# Rscript search.R PACKAGE DATA [PENALTY]: a peer's processor seconds, and its best model's terms.
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[2])
invisible(loadNamespace(arguments[1]))
search <- switch(arguments[1],
  BAS = function() BAS::bas.lm(y ~ ., data, method = "deterministic", prior = "g-prior", n.models = 2^(ncol(data) - 1)),
  lmSubsets = function() {
    lmSubsets::lmSelect(y ~ ., data, penalty = as.numeric(arguments[3]), nbest = 10)
  }
)
times <- c()
while (length(times) < 3 && sum(times) < 2) {
  times <- c(times, sum(system.time(found <- search())[c("user.self", "sys.self")]))
}
cat(min(times), if (arguments[1] == "lmSubsets") variable.names(found)[-1], "\n")
