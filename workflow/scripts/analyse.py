"""Run an example's analysis, whatever its kind."""

from testimator import examples
from testimator.pipeline.step import Step, run


def main(step: Step) -> None:
    result = examples.analyse(examples.restore(step.input("example.json")))
    main_table, estimates = result.tables()
    step.save(step.outputs[0].name, main_table)
    step.save("estimates.csv", estimates)
    step.save("result.json", result.to_dict())
    step.save("summary.html", result.to_html())
    step.save("figure", result.plot())
    print(result)


if __name__ == "__main__":
    run(main)
