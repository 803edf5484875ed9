# One job for each folder under examples/. The kinds differ only in the tables that they write.
#
# An example that fails must spoil nothing else. Its message is in its record, and `touch` supplies
# blanks for its other outputs, which are removed when the run ends.

MAY_FAIL = {}  # The outputs of such jobs, under their records.

for kind in sorted({entry.kind for entry in EXAMPLES.values()}):
    names = [name for name, entry in EXAMPLES.items() if entry.kind == kind]

    rule:
        name:
            f"example_{kind}"
        input:
            script="workflow/scripts/example.py",
            example="examples/{name}/example.yaml",
            data=lambda wildcards: EXAMPLES[wildcards.name].data,
            library=LIBRARY,
        output:
            about="results/{name}/example.json",
            data="results/{name}/data.csv" if catalogue.takes_data(kind) else [],
            table=f"results/{{name}}/{catalogue.MAIN_TABLES.get(kind, 'rules')}.csv",
            estimates="results/{name}/estimates.csv",
            result="results/{name}/result.json",
            summary="results/{name}/summary.html",
            png=report(
                "results/{name}/figure.png",
                caption="../report/example.rst",
                category="Examples",
                labels={"example": "{name}"},
            ),
            pdf="results/{name}/figure.pdf",
            record=f"results/provenance/example_{kind}/{{name}}.json",
        log:
            "results/logs/examples/{name}.log",
        wildcard_constraints:
            name="|".join(map(re.escape, names)),
        conda:
            ENVIRONMENT
        resources:
            mem_mb=example_memory,
            runtime=60,
        params:
            checksum=lambda wildcards: example_checksum(wildcards.name),
        shell:
            "python {input.script} --example {input.example:q} --about {output.about:q}"
            " --data {output.data:q} --table {output.table:q} --estimates {output.estimates:q}"
            " --result {output.result:q} --summary {output.summary:q}"
            " --figure {output.png:q} {output.pdf:q} --record {output.record:q} &> {log:q}"
            " || touch {output:q}"

    for name in names:
        outputs = getattr(rules, f"example_{kind}").output
        MAY_FAIL[outputs.record.format(name=name)] = expand(outputs, name=name)


EXAMPLE_LOGS = expand("results/logs/examples/{name}.log", name=EXAMPLES)


rule poisson_draws:
    input:
        script="workflow/scripts/poisson_draws.py",
        library=LIBRARY,
    output:
        full="results/simulated/poisson_full.csv",
        reduced="results/simulated/poisson_reduced.csv",
        record="results/provenance/poisson_draws.json",
    log:
        "results/logs/poisson_draws.log",
    conda:
        ENVIRONMENT
    params:
        settings=settings("seed", "poisson_draws"),
    shell:
        "python {input.script} --settings {params.settings:q} --full {output.full}"
        " --reduced {output.reduced} --record {output.record} &> {log}"
