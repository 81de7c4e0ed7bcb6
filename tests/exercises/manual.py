"""The examples in docs/exercises.md."""

from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text("utf-8")
FUNCTION, NUMBER, WITH_FILE, WITH_TABLE, PLOT = (
    part.split("\n````")[0] for part in MANUAL.split("````markdown\n")[1:]
)
RENTS = MANUAL.split("```text\n")[1].split("```")[0]
