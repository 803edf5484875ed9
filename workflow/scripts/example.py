"""Run the analysis that an example.yaml describes, and judge the claims that it states."""

from dataclasses import asdict

from testimator import analyses, examples, schemas
from testimator.pipeline import captions, stated
from testimator.pipeline.step import Step, run

INPUTS = {
    "example": "An example.yaml",
}
OUTPUTS = {
    "about": "The example's settings, and its claims with their verdicts",
    "data": "The data as they were read",
    "table": "The main table",
    "estimates": "The estimates",
    "result": "The whole result, as --json prints it",
    "summary": "The result in words",
    "figure": "The result's figure",
}


def main(step: Step) -> None:
    path = step.file("example")
    example = step.example(path)
    analysis, result = analyses.load(example["kind"]), examples.analyse(example)
    fields = result.to_dict()
    claims = stated.judge(example.get("claims", []), fields, path)

    written = {key: value for key, value in schemas.read_words(path).items() if key != "claims"}
    step.save("about", {"settings": written, "claims": list(map(asdict, claims))}, by=stated.judge)
    data = [file.as_posix() for file in step.files("data")]
    if data:
        step.make("data", examples.rows_read, example)
    main_table, estimates = result.tables()
    step.save("table", main_table, analysis, data)
    step.save("estimates", estimates, analysis, data)
    step.save("result", fields, analysis, data)
    step.save("summary", result.to_html(), analysis, data)
    tables = [file.as_posix() for name in ("table", "estimates") for file in step.files(name)]
    figure = result.plot()
    caption = captions.of(figure, example.get("title", path.parent.name))
    for file in step.files("figure"):
        step.write(file, figure, result.draw, caption, tables)
    print(result)


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
