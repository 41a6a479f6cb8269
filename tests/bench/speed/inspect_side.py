"""The benchmark's work as an Inspect AI task. Reads job.json and writes inspect.json."""

import json
import sqlite3
from pathlib import Path
from typing import Any

import inspect_ai
import workload
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, system_message, use_tools
from inspect_ai.tool import ToolDef, ToolParams

database = sqlite3.connect(":memory:")
database.row_factory = sqlite3.Row
database.executescript(workload.SETUP)


async def run_sql(sql: str) -> str:
    return json.dumps([dict(row) for row in database.execute(sql)], separators=(",", ":"))


def define(tool: dict[str, Any]) -> ToolDef:
    async def never_called(**kwargs: Any) -> str:
        raise AssertionError(f"the scripted model called {tool['name']} with {kwargs}")

    parameters = ToolParams.model_validate(tool["parameters"])
    for name, parameter in parameters.properties.items():
        parameter.description = parameter.description or name  # Inspect insists on one.
    function = run_sql if tool["name"] == "run_sql" else never_called
    return ToolDef(function, tool["name"], tool["description"], parameters)


def main() -> None:
    job = json.loads(Path("job.json").read_text())
    task = inspect_ai.Task(
        dataset=[
            Sample(workload.question(number), target=str(workload.answer(number)))
            for number in range(job["turns"])
        ],
        solver=[
            system_message(job["system"]),
            use_tools([define(tool) for tool in job["tools"]]),
            generate(),
        ],
        scorer=includes(),
    )
    (log,) = inspect_ai.eval(
        task,
        model="openai-api/loopback/scripted",
        model_base_url=job["url"],
        model_args={"api_key": "none", "strict_tools": False},
        max_connections=job["jobs"],
        # Transcripts are still saved, as gtest_ctx's are. All else that costs time is off.
        display="none",
        log_realtime=False,
        score_display=False,
        log_model_api=False,
        ctl_server=False,
    )
    if log.status != "success" or log.results is None:
        raise SystemExit(f"Inspect did not finish: {log.error}")
    score = log.results.scores[0]
    correct = round(score.metrics["accuracy"].value * (score.scored_samples or 0))
    Path("inspect.json").write_text(json.dumps({"correct": correct}))


if __name__ == "__main__":
    main()
