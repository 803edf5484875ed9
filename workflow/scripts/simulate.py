"""Run one seeded shard of a study. Its settings are the arguments of the study's function."""

from importlib import import_module

from testimator.pipeline.step import Step, place, run
from testimator.simulation import tally

INPUTS = {
    "example": "The example.yaml whose design the study uses; for most, none",
}
OUTPUTS = {
    "sums": "Counts, sums and sums of squares, for pool.py",
}
OPTIONS = {
    "module": "the module with the study's `simulate`",
    "seed": "the seed",
    "shard": "which stream of that seed to use, from 0",
    "replicates": "how many samples to draw",
}


def main(step: Step) -> None:
    module, settings = step.arguments["module"], step.settings
    seed, shard, replicates = (int(step.arguments[key]) for key in ("seed", "shard", "replicates"))
    if step.files("example"):  # Only a study on an example's design pays for this import.
        from testimator.formulas.candidates import contest_of

        settings["example"] = contest_of(step.example(step.file("example")))[2]
    study = import_module(module).simulate
    rng = tally.generator(seed, module.rpartition(".")[2], shard)
    sums = tally.run(study, rng, replicates, **settings)
    step.save("sums", {"study": place(study), "sums": sums}, by=study)


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS, OPTIONS)
