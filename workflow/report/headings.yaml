# Headings for the columns of result tables. Any other is its name, with spaces for underscores.
adjusted_p_value: Adjusted p-value
alpha: Prior weight α
bayes_factor: Bayes factor
beta1: β₁
beta2: β₂
beta3: β₃
beta4: β₄
bic: BIC
expected_loss: Expected loss
f_statistic: F statistic
full: Full model
full_sd: Full model's SD
g_squared: G²
log_bayes_factor: Log Bayes factor
log_loss_full: Log loss of the full model
log_loss_reduced: Log loss of the reduced model
log_reported_loss: Log reported loss
long_run: Long-run effect
long_run_lower: Long run, lower
long_run_upper: Long run, upper
loss_full: Loss of the full model
loss_reduced: Loss of the reduced model
n0: Prior precision n₀
p_value: p-value
reduced: Reduced model
reduced_sd: Reduced model's SD
reported_loss: Reported loss
rho: ρ
sd: SD
se: Standard error
selected_model: Selected model
standard_error: Standard error
