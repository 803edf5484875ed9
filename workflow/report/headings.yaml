# Headings for the columns of result tables. Any other is its name, with spaces for underscores.
adjusted_p_value: Adjusted p-value
all_captions: All four statements hold
all_equal: Chance that all counts are equal
all_equal_given_total_n: The same, given that they sum to n
alpha: Prior weight α
bayes_factor: Bayes factor
below_chi_square_median: Share below the chi-square median
beta1: β₁
beta2: β₂
beta3: β₃
beta4: β₄
bic: BIC
chi_square_median: Chi-square median
consistent_agrees: Consistent threshold agrees
distance_limit: Limit of the distance
durbin_watson: Durbin-Watson
error_if_true_from: Least error if the reduced model is true
error_if_true_to: Greatest such error
estimation_plus_selection: Estimation plus selection loss
expected_loss: Expected loss
f_statistic: F statistic
finite_sum: Finite sum (26)
from_definitions: From (22)-(25)
full: Full model
full_sd: Full model's SD
g_squared: G²
gives_estimate: Finds an adequate model
h0_against_h1: Loss of H₀ against H₁
h0_against_h2: Loss of H₀ against H₂
honesty_from: Lowest ratio of reported to real loss
honesty_to: Highest such ratio
is_widened: Needs widening
keeps_consistent: Keeps equal means, consistent
keeps_from: Least chance of keeping a true reduced model
keeps_printed: Keeps equal means, as printed
keeps_reduced: Keeps the reduced model
keeps_to: Greatest such chance
log10_bayes_factor: log₁₀ Bayes factor
log10_cut: log₁₀ of the Bayes factor's cut
log_bayes_factor: Log Bayes factor
log_loss_full: Log loss of the full model
log_loss_reduced: Log loss of the reduced model
log_reported_loss: Log reported loss
long_run: Long-run effect
long_run_lower: Long run, lower
long_run_upper: Long run, upper
loss_35: Loss (35)
loss_36: Loss (36)
loss_full: Loss of the full model
loss_of_full_estimate: Loss of the full estimate under H₀
loss_reduced: Loss of the reduced model
misleads_checked: Misleads, and passes the check
misleads_unchecked: Misleads
n0: Prior precision n₀
n0_from: From n₀
n0_to: To n₀
p_value: p-value
picks_gls: Pre-test picks GLS
printed_agrees: Printed threshold agrees
realised: Real error
realised_if_passed: Real error, if the check passes
reduced: Reduced model
reduced_sd: Reduced model's SD
reported_if_passed: Reported loss, if the check passes
reported_loss: Reported loss
rho: ρ
sd: SD
se: Standard error
selected_above: Selected above that
selected_model: Selected model
size_combined: Size, combined
size_gls: Size, GLS
size_ols: Size, OLS
stand_in: Stand-in
standard_error: Standard error
t_test_rejects: The t-test rejects
threshold_consistent: Consistent threshold
threshold_printed: Printed threshold
trace_h0: tr V₀
trace_h1: tr V₁
variance_sum: Summed sampling variances
