rule derivation:
    input:
        plan.step("derivation"),
    output:
        multiext("results/example1/", "derivation.md", "derivation.json", "formulas.csv"),
    log:
        "results/logs/derivation.log",
    resources:
        **RESOURCES,
    shell:
        RUN


rule example1:
    input:
        plan.step("example1", settings("seed", "example1")),
    output:
        tables("example1", "thresholds", "confirmation", "worked_case"),
    log:
        "results/logs/example1.log",
    resources:
        **RESOURCES,
    shell:
        RUN


rule example2:
    input:
        plan.step("example2", settings("example2")),
        EXAMPLES[config["example2"]["example"]].loaded,
    output:
        tables("example2", "curves", "switches", "peaks", "least_squares"),
        tables("example2", "control_points", "chains", "collinearity"),
    log:
        "results/logs/example2.log",
    resources:
        **RESOURCES,
    shell:
        RUN


rule example3:
    input:
        plan.step("example3", settings("example3"), modules=["testimator.analyses.table"]),
        [EXAMPLES[name].loaded for name in config["example3"]["examples"]],
    output:
        tables("example3", "tables", "expected_log", "identity", "bayes_estimates"),
    log:
        "results/logs/example3.log",
    resources:
        **RESOURCES,
    shell:
        RUN


rule goutis_robert_figures:
    input:
        plan.step("goutis_robert_figures", settings("figure5")),
        tables("example1", "thresholds"),
        tables("example2", "curves", "least_squares", "control_points", "chains"),
        tables("example3", "tables"),
        tables("simulations", "asymptotics"),
    output:
        figures("Goutis and Robert", "figure1", "figure2", "figure3", "figure4", "figure5"),
        figures("Goutis and Robert", "thresholds", "control_points", "chains", "entropy"),
        figures("Goutis and Robert", "asymptotics"),
    log:
        "results/logs/goutis_robert_figures.log",
    priority: 9
    resources:
        **RESOURCES,
    shell:
        RUN
