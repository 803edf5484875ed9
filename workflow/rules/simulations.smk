# Every study is split into seeded shards of a fixed size, so its numbers depend on neither the
# cores nor the machines that ran it.

STUDIES = {
    "asymptotics": "testimator.papers.goutis_robert.asymptotics",
    "series": "testimator.papers.spanos.series",
    "t_test": "testimator.papers.spanos.t_test",
    "separation": "testimator.papers.spanos.separation",
    "combined": "testimator.papers.spanos.combined",
    "consistency": "testimator.papers.spanos.consistency",
    "respecified": "testimator.papers.spanos.respecified",
    "mixing": "testimator.papers.spanos.mixing",
    "probing": "testimator.papers.spanos.probing",
    "adequacy": "testimator.simulation.adequacy",
    "rules": "testimator.simulation.rules",
    "searches": "testimator.simulation.searches",
    "logistic": "testimator.simulation.logistic",
    "dependence": "testimator.simulation.dependence",
}
TABLES = [
    *("asymptotics", "percentiles", "rejections", "t_test", "separation", "combined"),
    *("distributions", "adequacy", "rules", "searches", "consistency", "dependence"),
    *("logistic", "replicas", "skewness", "mixing", "probing", "respecified"),
]

# What a study takes from elsewhere in the config, and the example whose design it uses.
SHARED = {
    "series": {"series": config["series"]},
    "consistency": {
        key: config["simulations"]["combined"][key] for key in ("predictor_rho", "truths")
    },
    "respecified": {
        key: config["simulations"]["combined"][key] for key in ("n", "predictor_rho", "truths")
    },
    "rules": {"log10_bayes_factor": config["example2"]["log10_bayes_factor"]},
}
DESIGNS = {"rules": [config["example2"]["example"]]}

SETTINGS, SHARDS = {}, {}  # Of each study; and the replicates of each of its shards.
for study in STUDIES:
    SETTINGS[study] = config["simulations"][study] | SHARED.get(study, {})
    total = SETTINGS[study].pop("replicates") * config["replicate_factor"]
    for index, start in enumerate(range(0, total, config["shard_replicates"])):
        SHARDS[study, str(index)] = min(config["shard_replicates"], total - start)


rule simulate:
    input:
        script="workflow/scripts/simulate.py",
        example=lambda job: [EXAMPLES[name].settings for name in DESIGNS.get(job.study, [])],
        data=lambda job: [f for name in DESIGNS.get(job.study, []) for f in EXAMPLES[name].data],
        library=LIBRARY,
    output:
        sums="results/shards/{study}/{shard}.json",
        record="results/provenance/simulate/{study}/{shard}.json",
    log:
        "results/logs/simulate/{study}/{shard}.log",
    priority: 10
    conda:
        ENVIRONMENT
    params:
        module=lambda job: STUDIES[job.study],
        seed=config["seed"],
        replicates=lambda job: SHARDS[job.study, job.shard],
        settings=lambda job: json.dumps(SETTINGS[job.study]),
        checksum=lambda job: example_checksum(*DESIGNS.get(job.study, [])),
    shell:
        "python {input.script} --module {params.module} --settings {params.settings:q}"
        " --seed {params.seed} --shard {wildcards.shard} --replicates {params.replicates}"
        " --example {input.example:q} --sums {output.sums} --record {output.record} &> {log}"


rule pool:
    input:
        script="workflow/scripts/pool.py",
        shards=[f"results/shards/{study}/{shard}.json" for study, shard in SHARDS],
        library=LIBRARY,
    output:
        tables=expand("results/simulations/{table}.csv", table=TABLES),
        record="results/provenance/pool.json",
    log:
        "results/logs/pool.log",
    priority: 10
    conda:
        ENVIRONMENT
    shell:
        "python {input.script} --shards {input.shards} --tables {output.tables}"
        " --record {output.record} &> {log}"


rule behaviour_figures:
    input:
        script="workflow/scripts/behaviour_figures.py",
        rules="results/simulations/rules.csv",
        searches_table="results/simulations/searches.csv",
        dependence_table="results/simulations/dependence.csv",
        adequacy_table="results/simulations/adequacy.csv",
        logistic_table="results/simulations/logistic.csv",
        library=LIBRARY,
    output:
        rules_hald=figure("rules_hald", "Behaviour"),
        rules_larger=figure("rules_larger", "Behaviour"),
        rules_by_loss=figure("rules_by_loss", "Behaviour"),
        searches=figure("searches", "Behaviour"),
        logistic=figure("logistic", "Behaviour"),
        dependence=figure("dependence", "Behaviour"),
        adequacy=figure("adequacy", "Behaviour"),
        rules_summary="results/simulations/rules_summary.csv",
        record="results/provenance/behaviour_figures.json",
    log:
        "results/logs/behaviour_figures.log",
    priority: 8
    conda:
        ENVIRONMENT
    shell:
        "python {input.script} --rules {input.rules} --searches-table {input.searches_table}"
        " --dependence-table {input.dependence_table} --adequacy-table {input.adequacy_table}"
        " --logistic-table {input.logistic_table} --logistic {output.logistic}"
        " --rules-hald {output.rules_hald} --rules-larger {output.rules_larger}"
        " --rules-by-loss {output.rules_by_loss} --searches {output.searches}"
        " --dependence {output.dependence} --adequacy {output.adequacy}"
        " --rules-summary {output.rules_summary} --record {output.record} &> {log}"
