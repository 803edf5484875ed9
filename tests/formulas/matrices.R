# Writes matrices.json: R's design matrices for these formulas. Run: Rscript matrices.R
library(splines)
set.seed(1)
n <- 18
d <- data.frame(
  y = round(rnorm(n), 2), a = round(rnorm(n, 5, 2), 1), b = round(runif(n, 1, 9), 1),
  c = round(rnorm(n), 1), k = rep(c(8, 4, 6), 6), g = rep(c("u", "v", "w"), each = 6),
  h = rep(c("p", "q"), 9), t = rep(c(TRUE, TRUE, FALSE), 6), m = c(NA, 2:16, NA, 18)
)
contr.diff <- MASS::contr.sdif
sides <- c(
  "a + b", "a*b*c", "(a + b + c)^2", "(a + b + c)^3 - a:b", "a/b", "(a + b)/c", "a/(b + c)",
  "a %in% b", "a + b %in% (a + c)", "a*(b - 1)", "(a + 0)*b", "a - 1 + 1", "-1 + a", "a - 0",
  "b:a + a", "a + b - (b + c)", "a:(b + c) + b*c", "g", "g - 1", "g*h", "g:h", "g:h - 1", "g/h",
  "g + h - 1", "a + g - 1", "a:g", "a:g - 1", "a + a:g", "g/a", "g:a + h:a", "g*a*h - g:h",
  "a:h + g:h - 1", "g:h + g:t", "(g + h + a)^2", "t", "t - 1", "t:a", "t*a", "I(a > 5)",
  "I(a > 5)/b", "I(a > 5):b", "0 + I(a > 5)", "I(a > 4 & b < 6)", "I(a > 6 | !(b < 6))",
  "I((a > 5) + (b > 5))", "I(-a^2)", "I(2^-c)", "I(c^2^2)", "I(a - b - c)", "I(a/b*c)",
  "I(-c %% 2)", "I(a %/% 2)", "I(k %in% c(4, 8))", "I(g %in% c('u', 'w'))", "I(k %in% 4:6)",
  "I(g == 'v')", "I(g != 'v'):a", "I(t == TRUE)", "I(t*a)", "ifelse(t, a, 0)",
  "ifelse(log(a - 4) > 0, 1, 0)", "ifelse(g == 'u', 'v', g)", "ifelse(a > 5, 'hi', 'lo')",
  "ifelse(is.na(m), 0, m)", "m", "I(m > 5 & a > 5)", "I(m > 9 | a > 5)", "log(b) + log(b, 2)",
  "log(b, base = 10)", "pmin(a, b, 6) + pmax(a - 5, 0)", "round(a) + floor(c) + ceiling(b)",
  "abs(c) + sqrt(b) + exp(c) + sign(c)", "sin(2*pi*a/12)", "I(a - mean(a))", "I(a/sd(a))",
  "I(a > median(a))", "as.numeric(t)", "scale(a)", "scale(a, scale = FALSE)", "scale(a) + m",
  "factor(k)", "as.factor(k)*h", "factor(k, levels = c(8, 4, 6))", "factor(g, c('w', 'u', 'v'))",
  "factor(k, labels = c('s', 'm', 'l'))", "factor(k > 4)", "relevel(factor(g), ref = 'v')",
  "cut(b, c(0, 3, 6, Inf))", "cut(k, c(4, 6, 9), right = FALSE)", "C(factor(g), contr.sum)",
  "C(factor(g), contr.helmert)", "C(factor(g), contr.poly)", "C(factor(g), contr.diff)",
  "C(factor(g), contr.sum)*a", "poly(a, 3)", "poly(a, degree = 2, raw = TRUE)", "poly(a, 2):h",
  "bs(a, df = 5)", "bs(a, knots = c(4, 6), degree = 2)", "bs(a)", "ns(a, df = 3)", "ns(b, 1)",
  "ns(a, knots = 5) + m", "cbind(a, b)", "a + offset(b)", "offset(log(b)) + a + offset(c)"
)
expected <- lapply(sides, function(side) {
  frame <- suppressWarnings(model.frame(as.formula(paste("y ~", side)), d))
  list(
    rows = as.integer(rownames(frame)) - 1, offset = model.offset(frame),
    columns = unname(t(model.matrix(terms(frame), frame)))
  )
})
line <- function(x) jsonlite::toJSON(x, digits = I(10), dataframe = "columns", na = "null", null = "null")
writeLines(c(
  paste0('{"data": ', line(d), ', "formulas": {'),
  paste0('"', sides, '": ', sapply(expected, line), c(rep(",", length(sides) - 1), "}}"))
), "matrices.json")
