rule series:
    input:
        script="workflow/scripts/series.py",
        library=LIBRARY,
    output:
        series="results/spanos/series.csv",
        statistics="results/spanos/statistics.csv",
        checks="results/spanos/checks.csv",
        identities="results/spanos/identities.csv",
        poisson_rest="results/spanos/poisson_rest.csv",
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
        " --identities {output.identities} --poisson-rest {output.poisson_rest}"
        " --record {output.record} &> {log}"


rule t_test:
    input:
        script="workflow/scripts/t_test.py",
        simulated="results/simulations/t_test.csv",
        library=LIBRARY,
    output:
        error_rates="results/t_test/error_rates.csv",
        numerical_example="results/t_test/numerical_example.csv",
        curves="results/t_test/curves.csv",
        record="results/provenance/t_test.json",
    log:
        "results/logs/t_test.log",
    priority: 7
    conda:
        ENVIRONMENT
    shell:
        "python {input.script} --simulated {input.simulated} --error-rates {output.error_rates}"
        " --numerical-example {output.numerical_example} --curves {output.curves}"
        " --record {output.record} &> {log}"


rule spanos_figures:
    input:
        script="workflow/scripts/spanos_figures.py",
        series="results/spanos/series.csv",
        distributions="results/simulations/distributions.csv",
        curves="results/t_test/curves.csv",
        probing_table="results/simulations/probing.csv",
        mixing_table="results/simulations/mixing.csv",
        combined_table="results/simulations/combined.csv",
        library=LIBRARY,
    output:
        t_plots=figure("t_plots", "Spanos"),
        t_test=figure("t_test", "Spanos"),
        combined=figure("combined", "Spanos"),
        probing=figure("probing", "Spanos"),
        mixing=figure("mixing", "Spanos"),
        record="results/provenance/spanos_figures.json",
    log:
        "results/logs/spanos_figures.log",
    priority: 7
    conda:
        ENVIRONMENT
    shell:
        "python {input.script} --series {input.series} --distributions {input.distributions}"
        " --curves {input.curves} --probing-table {input.probing_table}"
        " --mixing-table {input.mixing_table} --combined-table {input.combined_table}"
        " --t-plots {output.t_plots} --t-test {output.t_test} --combined {output.combined}"
        " --probing {output.probing} --mixing {output.mixing} --record {output.record} &> {log}"
