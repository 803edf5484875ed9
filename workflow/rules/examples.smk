# The same two steps for every folder under examples/. Examples whose files have the same names
# share a rule.


def memory_for_example(wildcards):
    return 1000 + 8 * sum(file.stat().st_size for file in EXAMPLES[wildcards.name].sources) // 10**6


for copies, group in catalogue.grouped(EXAMPLES.values(), lambda entry: entry.tables).items():
    load = "_".join(["load", *(Path(file).stem.replace("-", "") for file in copies)])

    rule:
        name:
            load
        input:
            plan.steps(load, [entry.load_job for entry in group], script="load"),
            lambda wildcards: EXAMPLES[wildcards.name].generated,
        output:
            [f"results/{{name}}/{file}" for file in ("example.json", *copies)],
        log:
            "results/logs/load/{name}.log",
        wildcard_constraints:
            name=any_of(entry.name for entry in group),
        resources:
            mem_mb=memory_for_example,
            runtime=60,
        shell:
            RUN


for table, group in catalogue.grouped(EXAMPLES.values(), lambda entry: entry.main_table).items():

    rule:
        name:
            f"analyse_{table}"
        input:
            plan.steps(
                f"analyse_{table}", [entry.analysis_job for entry in group], script="analyse"
            ),
            lambda wildcards: EXAMPLES[wildcards.name].loaded,
        output:
            f"results/{{name}}/{table}.csv",
            multiext(
                "results/{name}/", "estimates.csv", "result.json", "summary.html", "figure.pdf"
            ),
            report(
                "results/{name}/figure.png",
                caption="../report/example.rst",
                category="Examples",
                labels={"example": "{name}"},
            ),
        log:
            "results/logs/analyse/{name}.log",
        wildcard_constraints:
            name=any_of(entry.name for entry in group),
        resources:
            mem_mb=memory_for_example,
            runtime=60,
        shell:
            RUN


if REFUSED:

    rule refuse_folders:
        input:
            plan.step("refuse_folders", {"complaints": REFUSED}),
        output:
            "results/logs/never-written",
        log:
            "results/logs/refuse_folders.log",
        resources:
            **RESOURCES,
        shell:
            RUN


rule poisson_draws:
    input:
        plan.step("poisson_draws", settings("seed", "poisson_draws")),
    output:
        SIMULATED_DRAWS,
    log:
        "results/logs/poisson_draws.log",
    resources:
        **RESOURCES,
    shell:
        RUN
