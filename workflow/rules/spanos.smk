rule series:
    input:
        plan.step("series", settings("seed", "series"), modules=["testimator.analyses.check"]),
    output:
        tables("spanos", "series", "statistics", "checks", "identities"),
    log:
        "results/logs/series.log",
    resources:
        **RESOURCES,
    shell:
        RUN


rule t_test:
    input:
        plan.step("t_test"),
        tables("simulations", "t_test"),
    output:
        tables("t_test", "error_rates", "numerical_example"),
    log:
        "results/logs/t_test.log",
    priority: 7
    resources:
        **RESOURCES,
    shell:
        RUN


rule spanos_figures:
    input:
        plan.step("spanos_figures"),
        tables("spanos", "series"),
        tables("t_test", "error_rates"),
        tables("simulations", "distributions"),
    output:
        figures("Spanos", "t_plots", "t_test", "combined"),
    log:
        "results/logs/spanos_figures.log",
    priority: 7
    resources:
        **RESOURCES,
    shell:
        RUN
