# Every study is split into seeded shards of a fixed size, so its numbers depend on neither the
# cores nor the machines that ran it.

STUDIES = {
    "asymptotics": "testimator.papers.goutis_robert.asymptotics",
    "series": "testimator.papers.spanos.series",
    "t_test": "testimator.papers.spanos.t_test",
    "separation": "testimator.papers.spanos.separation",
    "combined": "testimator.papers.spanos.combined",
    "consistency": "testimator.papers.spanos.consistency",
    "adequacy": "testimator.simulation.adequacy",
    "rules": "testimator.simulation.rules",
    "searches": "testimator.simulation.searches",
    "dependence": "testimator.simulation.dependence",
}
SHARED = {
    "series": settings("series"),
    "consistency": {
        key: config["simulations"]["combined"][key] for key in ("predictor_rho", "truths")
    },
    "rules": {"log10_bayes_factor": config["example2"]["log10_bayes_factor"]},
}


def shards(study):
    own = config["simulations"][study] | SHARED.get(study, {})
    total = own.pop("replicates") * config["replicate_factor"]
    size = config["shard_replicates"]
    for index, start in enumerate(range(0, total, size)):
        job = {"seed": config["seed"], "module": STUDIES[study], "shard": index}
        job |= {"replicates": min(size, total - start), "study": own}
        yield {"settings": job, "modules": [STUDIES[study]], "study": study, "shard": str(index)}


SHARDS = [job for study in STUDIES for job in shards(study)]


rule simulate:
    input:
        plan.steps("simulate", SHARDS),
        lambda wildcards: EXAMPLES[PAPER_EXAMPLES[0]].loaded if wildcards.study == "rules" else [],
    output:
        "results/shards/{study}/{shard}.json",
    log:
        "results/logs/simulate/{study}/{shard}.log",
    priority: 10
    resources:
        **RESOURCES,
    shell:
        RUN


rule pool:
    input:
        plan.step("pool", {"shards": len(SHARDS)}),
        [f"results/shards/{job['study']}/{job['shard']}.json" for job in SHARDS],
    output:
        tables("simulations", "asymptotics", "percentiles", "rejections", "t_test", "separation"),
        tables("simulations", "combined", "distributions", "adequacy", "rules", "searches"),
        tables("simulations", "consistency", "dependence"),
    log:
        "results/logs/pool.log",
    priority: 10
    resources:
        **RESOURCES,
    shell:
        RUN


rule behaviour_figures:
    input:
        plan.step("behaviour_figures"),
        tables("simulations", "rules", "searches", "dependence", "adequacy"),
    output:
        figures("Behaviour", "rules_hald", "rules_larger", "rules_by_loss"),
        figures("Behaviour", "searches", "dependence", "adequacy"),
    log:
        "results/logs/behaviour_figures.log",
    priority: 8
    resources:
        **RESOURCES,
    shell:
        RUN
