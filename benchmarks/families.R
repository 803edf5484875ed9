# Rscript families.R DATA: the CPU seconds of BranchGLM's best ten by AIC, by each of its methods.
data <- read.csv(commandArgs(trailingOnly = TRUE)[1])
suppressMessages(library(BranchGLM))
for (type in c("switch branch and bound", "branch and bound")) {
  took <- system.time(VariableSelection(y ~ ., data, family = "binomial", link = "logit",
    metric = "AIC", type = type, bestmodels = 10, showprogress = FALSE))
  cat(took[["user.self"]], "\n")
}
