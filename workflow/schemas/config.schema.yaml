$schema: http://json-schema.org/draft-07/schema#
shapes:
  - &number {type: number}
  - &positive {type: number, exclusiveMinimum: 0}
  - &share {type: number, exclusiveMinimum: 0, maximum: 1}
  - &count {type: integer, minimum: 1}
  - &replicates {type: integer, minimum: 100}
  - &rows {type: integer, minimum: 20, maximum: 2000}
  - &rho {type: number, exclusiveMinimum: -1, exclusiveMaximum: 1}
  - &numbers {type: array, minItems: 1, items: *number}
  - &positives {type: array, minItems: 1, items: *positive}
  - &counts {type: array, minItems: 1, items: *count}
  - &rhos {type: array, minItems: 1, uniqueItems: true, items: *rho}
  - &sizes {type: array, minItems: 1, uniqueItems: true, items: *rows}
  - &effects {type: array, minItems: 1, uniqueItems: true, items: *number}
  - &interval {type: array, minItems: 2, maxItems: 2, uniqueItems: true, items: *number}

# Every key below is required, and no other is allowed.
properties:
  seed: {type: integer, minimum: 0}
  replicate_factor: *count
  shard_replicates: *replicates
  tolerances:
    properties: {relative: *positive, standard_errors: *positive, central_share: *share, size: *share, most: *share}
  example1:
    properties:
      groups: {type: array, minItems: 1, items: {type: integer, minimum: 2}}
      prior_variances: *positives
      cases: *count
      worked_case:
        properties: {y: *numbers, prior_mean: *numbers, prior_variance: *positive, draws: *replicates}
  example2:
    properties:
      example: {type: string}
      range: &range {<<: *interval, items: [{type: number, minimum: 0}, *positive]}
      log10_bayes_factor: *number
      other_readings:
        properties: {range: {type: array, items: *range}, log10_cut: {type: array, items: *number}}
      remark_n0: *positive
      switch_range: {<<: *interval, items: *positive}
      chain_n0: *positives
  figure5:
    properties: {rescaling: {enum: [maximum, mean]}}
  example3:
    properties:
      examples: {type: array, minItems: 1, items: {type: string}}
      beta_weights: {type: array, minItems: 1, items: {<<: *positives, minItems: 2, maxItems: 2}}
      identity:
        properties: {counts: {type: array, items: *numbers}, events: *counts, exposures: *positives}
  series:
    properties:
      {n: *rows, mean: *number, sd: *positive, rho: *rho, innovation_sd: *positive, trend: *interval}
  simulations:
    properties:
      asymptotics:
        properties:
          replicates: *replicates
          n: {type: array, minItems: 2, items: {type: integer, minimum: 6}}
          correlation: *rho
          effect: *positive
      series:
        properties: {replicates: *replicates, arch_coefficient: {<<: *rho, minimum: 0}}
      t_test:
        properties: {replicates: *replicates, n: *rows, rhos: *rhos, discrepancies: *effects, lognormal_sigmas: *positives}
      probing:
        properties: {replicates: *replicates, n: *rows}
      mixing:
        properties: {replicates: *replicates, n: *sizes, rhos: *rhos, predictor_rho: *rho}
      separation:
        properties: {replicates: *replicates, n: *rows}
      combined:
        properties:
          replicates: *replicates
          n: *rows
          predictor_rho: *rho
          error_range: *interval
          truths: {type: object, minProperties: 1, additionalProperties: {type: array, minItems: 3, maxItems: 3, items: [*number, *number, *rho]}}
      consistency:
        properties: {replicates: *replicates, n: *rows}
      respecified:
        properties: {replicates: *replicates, per_stratum: {type: integer, minimum: 1}}
      adequacy:
        properties: {replicates: *replicates, n: *sizes}
      rules:
        properties:
          replicates: *replicates
          copies: *counts
          larger:
            properties: {predictors: *count, kept: *count, correlation: *rho, coefficient: *number, n: *sizes}
          effects: *effects
      searches:
        properties: {replicates: *replicates, n: *sizes, real: *count, noise: *count, correlation: *rho, effects: *effects}
      logistic:
        properties: {replicates: *replicates, n: *rows, kept: *count, extra: *count, correlation: *rho, coefficient: *number, effects: *effects}
      dependence:
        properties: {replicates: *replicates, n: *rows, rhos: *rhos, predictor_rho: *rho, understatement: *positive}
  poisson_draws:
    properties:
      n: *rows
      coefficients: {type: object, minProperties: 2, additionalProperties: *number}
      chains: *count
      draws: *replicates
