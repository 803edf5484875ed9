# Headings for the columns of result tables. Any other is its name, with spaces for underscores.
adjusted_p_value: Adjusted p-value
alpha: Prior weight α
bayes_factor: Bayes factor
beta1: β₁
beta2: β₂
beta3: β₃
beta4: β₄
bic: BIC
f_statistic: F statistic
full: Full model
full_sd: Full model's SD
g_squared: G²
loss_full: Loss of the full model
loss_reduced: Loss of the reduced model
n0: Prior precision n₀
p_value: p-value
reduced: Reduced model
reduced_sd: Reduced model's SD
rho: ρ
sd: SD
se: Standard error
