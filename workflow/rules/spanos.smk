rule series:
    input:
        script="workflow/scripts/series.py",
        library=LIBRARY,
    output:
        series="results/spanos/series.csv",
        statistics="results/spanos/statistics.csv",
        checks="results/spanos/checks.csv",
        identities="results/spanos/identities.csv",
        record="results/provenance/series.json",
    log:
        "results/logs/series.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("seed", "series"),
    shell:
        "python {input.script} --settings {params.settings:q} --series {output.series}"
        " --statistics {output.statistics} --checks {output.checks}"
        " --identities {output.identities} --record {output.record} &> {log}"


rule t_test:
    input:
        script="workflow/scripts/t_test.py",
        simulated="results/simulations/t_test.csv",
        library=LIBRARY,
    output:
        error_rates="results/t_test/error_rates.csv",
        numerical_example="results/t_test/numerical_example.csv",
        record="results/provenance/t_test.json",
    log:
        "results/logs/t_test.log",
    priority: 7
    conda:
        ENVIRONMENT
    shell:
        "python {input.script} --simulated {input.simulated} --error-rates {output.error_rates}"
        " --numerical-example {output.numerical_example} --record {output.record} &> {log}"


rule spanos_figures:
    input:
        script="workflow/scripts/spanos_figures.py",
        series="results/spanos/series.csv",
        error_rates="results/t_test/error_rates.csv",
        distributions="results/simulations/distributions.csv",
        library=LIBRARY,
    output:
        t_plots=figure("t_plots", "Spanos"),
        t_test=figure("t_test", "Spanos"),
        combined=figure("combined", "Spanos"),
        record="results/provenance/spanos_figures.json",
    log:
        "results/logs/spanos_figures.log",
    priority: 7
    conda:
        ENVIRONMENT
    shell:
        "python {input.script} --series {input.series} --error-rates {input.error_rates}"
        " --distributions {input.distributions} --t-plots {output.t_plots}"
        " --t-test {output.t_test} --combined {output.combined} --record {output.record} &> {log}"
