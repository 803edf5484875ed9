EXAMPLE2, EXAMPLE3 = config["example2"]["example"], config["example3"]["examples"]


rule derivation:
    input:
        script="workflow/scripts/derivation.py",
        library=LIBRARY,
    output:
        steps="results/example1/derivation.json",
        text="results/example1/derivation.md",
        formulas="results/example1/formulas.csv",
        record="results/provenance/derivation.json",
    log:
        "results/logs/derivation.log",
    conda:
        ENVIRONMENT
    shell:
        "python {input.script} --steps {output.steps} --text {output.text}"
        " --formulas {output.formulas} --record {output.record} &> {log}"


rule example1:
    input:
        script="workflow/scripts/example1.py",
        library=LIBRARY,
    output:
        thresholds="results/example1/thresholds.csv",
        confirmation="results/example1/confirmation.csv",
        worked_case="results/example1/worked_case.csv",
        conditioning="results/example1/conditioning.csv",
        record="results/provenance/example1.json",
    log:
        "results/logs/example1.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("seed", "example1"),
    shell:
        "python {input.script} --settings {params.settings:q} --thresholds {output.thresholds}"
        " --confirmation {output.confirmation} --worked-case {output.worked_case}"
        " --conditioning {output.conditioning} --record {output.record} &> {log}"


rule example2:
    input:
        script="workflow/scripts/example2.py",
        example=EXAMPLES[EXAMPLE2].settings,
        data=EXAMPLES[EXAMPLE2].data,
        library=LIBRARY,
    output:
        curves="results/example2/curves.csv",
        switches="results/example2/switches.csv",
        peaks="results/example2/peaks.csv",
        least_squares="results/example2/least_squares.csv",
        control_points="results/example2/control_points.csv",
        chains="results/example2/chains.csv",
        collinearity="results/example2/collinearity.csv",
        wide_curves="results/example2/wide_curves.csv",
        readings="results/example2/readings.csv",
        pairs="results/example2/pairs.csv",
        vague_priors="results/example2/vague_priors.csv",
        units="results/example2/units.csv",
        record="results/provenance/example2.json",
    log:
        "results/logs/example2.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("example2", "tolerances"),
        checksum=example_checksum(EXAMPLE2),
    shell:
        "python {input.script} --settings {params.settings:q} --example {input.example:q}"
        " --curves {output.curves} --switches {output.switches} --peaks {output.peaks}"
        " --least-squares {output.least_squares} --control-points {output.control_points}"
        " --chains {output.chains} --collinearity {output.collinearity}"
        " --wide-curves {output.wide_curves} --readings {output.readings} --pairs {output.pairs}"
        " --vague-priors {output.vague_priors} --units {output.units} --record {output.record}"
        " &> {log}"


rule example3:
    input:
        script="workflow/scripts/example3.py",
        examples=[EXAMPLES[name].settings for name in EXAMPLE3],
        data=[file for name in EXAMPLE3 for file in EXAMPLES[name].data],
        library=LIBRARY,
    output:
        tables="results/example3/tables.csv",
        expected_log="results/example3/expected_log.csv",
        identity="results/example3/identity.csv",
        bayes_estimates="results/example3/bayes_estimates.csv",
        printed_sums="results/example3/printed_sums.csv",
        parametrisations="results/example3/parametrisations.csv",
        record="results/provenance/example3.json",
    log:
        "results/logs/example3.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("example3"),
        checksum=example_checksum(*EXAMPLE3),
    shell:
        "python {input.script} --settings {params.settings:q} --examples {input.examples:q}"
        " --tables {output.tables} --expected-log {output.expected_log}"
        " --identity {output.identity} --bayes-estimates {output.bayes_estimates}"
        " --printed-sums {output.printed_sums} --parametrisations {output.parametrisations}"
        " --record {output.record} &> {log}"


rule goutis_robert_figures:
    input:
        script="workflow/scripts/goutis_robert_figures.py",
        curves="results/example2/curves.csv",
        least_squares="results/example2/least_squares.csv",
        thresholds_table="results/example1/thresholds.csv",
        control_points_table="results/example2/control_points.csv",
        chains_table="results/example2/chains.csv",
        tables="results/example3/tables.csv",
        asymptotics_table="results/simulations/asymptotics.csv",
        wide_curves="results/example2/wide_curves.csv",
        readings_table="results/example2/readings.csv",
        library=LIBRARY,
    output:
        figure1=figure("figure1", "Goutis and Robert"),
        figure2=figure("figure2", "Goutis and Robert"),
        figure3=figure("figure3", "Goutis and Robert"),
        figure4=figure("figure4", "Goutis and Robert"),
        figure5=figure("figure5", "Goutis and Robert"),
        thresholds=figure("thresholds", "Goutis and Robert"),
        control_points=figure("control_points", "Goutis and Robert"),
        chains=figure("chains", "Goutis and Robert"),
        entropy=figure("entropy", "Goutis and Robert"),
        asymptotics=figure("asymptotics", "Goutis and Robert"),
        readings=figure("readings", "Goutis and Robert"),
        wide_range=figure("wide_range", "Goutis and Robert"),
        record="results/provenance/goutis_robert_figures.json",
    log:
        "results/logs/goutis_robert_figures.log",
    priority: 9
    conda:
        ENVIRONMENT
    params:
        settings=settings("figure5"),
    shell:
        "python {input.script} --settings {params.settings:q} --curves {input.curves}"
        " --least-squares {input.least_squares} --thresholds-table {input.thresholds_table}"
        " --control-points-table {input.control_points_table} --chains-table {input.chains_table}"
        " --tables {input.tables} --asymptotics-table {input.asymptotics_table}"
        " --wide-curves {input.wide_curves} --readings-table {input.readings_table}"
        " --figure1 {output.figure1} --figure2 {output.figure2} --figure3 {output.figure3}"
        " --figure4 {output.figure4} --figure5 {output.figure5} --thresholds {output.thresholds}"
        " --control-points {output.control_points} --chains {output.chains}"
        " --entropy {output.entropy} --asymptotics {output.asymptotics}"
        " --readings {output.readings} --wide-range {output.wide_range} --record {output.record}"
        " &> {log}"
