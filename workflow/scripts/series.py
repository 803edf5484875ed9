"""Draw stand-ins for Spanos's two series, test them, and check the note's identities."""

from testimator.papers.spanos import identities, series
from testimator.pipeline.step import Step, run
from testimator.simulation.tally import generator

OUTPUTS = {
    "series": "The two stand-in series",
    "statistics": "The stand-ins' statistics, beside the printed ones",
    "checks": "Checks of the three models",
    "identities": "Both sides of the note's identities",
    "poisson_rest": "The separation (18) for a Poisson sample",
}


def main(step: Step) -> None:
    settings = step.settings["series"]
    tables = series.stand_ins(generator(step.settings["seed"], "stand-ins"), settings)
    for name, table in tables.items():
        step.save(name, table, by=series.stand_ins)
    x1, x2 = tables["series"][["x1", "x2"]].to_numpy().T
    step.make("identities", identities.identities, x1, x2, settings["rho"])
    step.make("poisson_rest", identities.poisson_rest)


if __name__ == "__main__":
    run(main, {}, OUTPUTS)
