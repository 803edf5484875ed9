"""Run one seeded shard of a study."""

from importlib import import_module

from testimator.pipeline.step import Step, run
from testimator.simulation import tally


def main(step: Step) -> None:
    job, settings = step.settings, step.settings["study"]
    if step.inputs:  # Only a study on an example's design pays for these imports.
        from testimator import examples
        from testimator.formulas.candidates import contest_of

        settings["example"] = contest_of(examples.restore(step.input("example.json")))[2]
    rng = tally.generator(job["seed"], job["module"].rpartition(".")[2], job["shard"])
    sums = tally.run(import_module(job["module"]).simulate, rng, job["replicates"], **settings)
    step.save(f"{job['shard']}.json", sums)


if __name__ == "__main__":
    run(main)
