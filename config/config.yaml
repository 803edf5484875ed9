# Keys marked "assumed" are choices that a paper leaves open. The claims ledger names them.

seed: 1997            # Every random number follows from this.
replicate_factor: 1   # Multiplies the replicates of every simulation.
shard_replicates: 20000

tolerances:           # For the verdicts. A printed number must match to one unit of its last digit.
  relative: 1.0e-9
  standard_errors: 4
  central_share: 0.95 # A printed statistic must lie in this middle share of its simulated law.
  size: 0.01          # A 5% test misleads if its size is off by more.
  most: 0.5           # What "for most values" means.

# Goutis and Robert

example1:
  groups: [2, 3, 4, 5, 7, 10, 15, 20, 30, 50]
  prior_variances: [0.5, 1, 2, 10, .inf]
  cases: 2000
  worked_case: {y: [0.5, 1.5, 0.2, -0.3], prior_mean: [0, 1, -1, 2], prior_variance: 2, draws: 400000}

example2:
  example: hald       # Its example.yaml has the control point, assumed, and the wide range of n0.
  range: [0, 0.5]     # Assumed: that of n0 in Figures 1-5. From zero it is linear, else logarithmic.
  log10_bayes_factor: -0.5
  other_readings:     # Each is tried with every control point, scaling and prior mean.
    range: [[0, 0.1], [0, 1], [0, 2], [0, 10], [1.0e-4, 100]]
    log10_cut: [0, 0.5]
  remark_n0: 0.1      # For the remarks on traces, non-nested models and units.
  switch_range: [1.0e-6, 1.0e+5]  # Searched for switches and peaks, together with that range.
  chain_n0: [0.01, 1]

figure5:
  rescaling: maximum  # Assumed: the losses are scaled to one maximum, or to one mean.

example3:
  examples: [hair_eye, job_satisfaction]  # Assumed: the paper has no data.
  beta_weights: [[1, 3], [4, 11], [69, 39], [2.5, 7], [0.5, 1.5], [0.1, 20.3]]
  identity: {counts: [[3, 1, 4], [6, 2, 0]], events: [4, 9, 2], exposures: [3, 4, 2.5]}

# Spanos

series:               # Assumed: the two data sets are not published.
  n: 100
  mean: 3.2
  sd: 0.88
  rho: 0.6
  innovation_sd: 0.87
  trend: [-1, 1]      # Assumed: the printed coefficients need a rescaled trend.

# Simulations. docs/behaviour.md describes each.

simulations:
  asymptotics: {replicates: 10000, n: [10, 30, 100, 300, 1000, 3000, 10000, 30000], correlation: 0.5, effect: 0.2}
  series: {replicates: 10000, arch_coefficient: 0.5}
  t_test:
    replicates: 20000
    n: 100
    rhos: [-0.6, -0.4, -0.2, 0.0, 0.2, 0.4, 0.6, 0.8, 0.9]
    discrepancies: [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6]
    lognormal_sigmas: [1, 2, 3, 3.5]  # Assumed: skewness as the departure behind a size of .7.
  probing: {replicates: 4000, n: 100}
  separation: {replicates: 20000, n: 100}
  combined:           # Assumed: the note gives no design.
    replicates: 20000
    n: 100
    predictor_rho: 0.7
    error_range: [-0.6, 2.0]
    truths:           # The coefficients a1, a2 and a3 of (25).
      independent errors: [1, 0, 0]
      AR(1) errors, rho 0.2: [1, -0.2, 0.2]
      AR(1) errors, rho 0.6: [1, -0.6, 0.6]
      no common factor: [1, 0.5, 0.6]
  consistency: {replicates: 200, n: 2000}  # The same truths, in long samples.
  respecified: {replicates: 6000, per_stratum: 3}  # The same design; see docs/respecify.md.
  mixing: {replicates: 6000, n: [20, 50, 100], rhos: [0.0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8], predictor_rho: 0.9}
  adequacy: {replicates: 2000, n: [30, 100, 1000]}  # Past n = 500, proportionally fewer replicates.
  rules:
    replicates: 4000
    copies: [1, 3, 10]
    larger: {predictors: 12, kept: 4, correlation: 0.5, coefficient: 1, n: [30, 100, 300]}
    effects: [0.0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.1, 1.5]
  searches: {replicates: 500, n: [100, 400], real: 2, noise: 10, correlation: 0.5, effects: [0.0, 0.15, 0.3, 0.6]}
  logistic: {replicates: 1000, n: 200, kept: 3, extra: 3, correlation: 0.5, coefficient: 0.4, effects: [0.0, 0.08, 0.16, 0.25, 0.4]}
  dependence: {replicates: 2000, n: 100, rhos: [0.0, 0.2, 0.4, 0.6, 0.8], predictor_rho: 0.7, understatement: 4}

poisson_draws:        # The data and the sampler behind examples/poisson.
  n: 100
  coefficients: {intercept: 0.5, dose: 0.4, age: 0.0}
  chains: 4
  draws: 2000
