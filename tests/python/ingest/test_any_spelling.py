"""The same rows land the same, whatever their format and spelling."""

import csv
import gzip
import io
import random
from datetime import UTC, datetime, timedelta, timezone

from support.exports import FORMATS, landed_jobs

TIMES = [
    lambda at: f"{at}",
    lambda at: f"{at} UTC",
    lambda at: f"{at.isoformat()}Z",
    lambda at: f"{at:%d.%m.%Y %H:%M:%S}",
    lambda at: str(int(at.replace(tzinfo=UTC).timestamp() * 1000)),
    lambda at: at.replace(tzinfo=UTC).astimezone(timezone(timedelta(hours=5.5))).isoformat(),
]
COUNTS = [str, "{:,}".format]
NAMES = [str, str.upper, lambda name: name.replace("_", " ").capitalize()]
PIECES = ["a", "é", "村", '"', "'", ",", ";", "\t", "\n", "\r\n", "\n  \n", "\\", "{{ x }}"]


def some_job(chance, number):
    return {
        "project_id": "shop",
        "location": "us",
        "job_id": f"job{number}",
        "creation_time": datetime.fromisoformat("2026-01-01")
        + timedelta(seconds=chance.randrange(10**7)),
        "query": "q" + "".join(chance.choices(PIECES, k=6)),
        "total_bytes_billed": chance.randrange(10 ** chance.randint(1, 15)),
    }


def edited_csv(chance, rows):
    """As if edited on two systems: mixed line ends, and lines that only look blank."""
    text = io.StringIO()
    delimiter = chance.choice(",;\t")
    for row in [rows[0].keys(), *(row.values() for row in rows)]:
        line = io.StringIO()
        csv.writer(line, delimiter=delimiter).writerow(row)
        text.write(line.getvalue()[:-2] + chance.choice(["\n", "\r\n", "\n\n", "\r\n  \r\n"]))
    return text.getvalue().encode(chance.choice(["utf-8", "utf-8-sig"]))


def saved(chance, rows, form):
    name, time, count = map(chance.choice, (NAMES, TIMES, COUNTS))
    spellings = {"creation_time": time, "total_bytes_billed": count}
    order = chance.sample(list(rows[0]), len(rows[0]))
    spelt = [{name(key): spellings.get(key, str)(row[key]) for key in order} for row in rows]
    content = FORMATS[form](spelt) if form in FORMATS else edited_csv(chance, spelt)
    return gzip.compress(content) if chance.random() < 0.3 else content


def test_the_same_rows_land_the_same(workspace):
    chance = random.Random(1)
    rows = [some_job(chance, number) for number in range(6)]
    forms = [*FORMATS, "edited", "edited"] * 3
    paths = [workspace.write(str(n), saved(chance, rows, form)) for n, form in enumerate(forms)]
    workspace.run("ingest", *paths)
    landed = [{key: row[key] for key in rows[0]} for row in landed_jobs(workspace)]
    assert landed == rows * len(forms)
