import json
import random

import pytest

from support.masking_cases import MESSAGES, QUERIES
from support.rows import job
from support.workspace import Workspace


def random_query(generator):
    """Literals and comments of every form, around a secret and awkward characters."""
    parts = []
    for _ in range(generator.randint(1, 6)):
        noise = "".join(generator.choices(["--", "#", "/* ", "`", " ", ";", "\\\\", "1"], k=3))
        opening, closing, inner = generator.choice(
            [
                ("'", "'", "\\'\""),
                ('"', '"', "\\\"'"),
                ("'''", "'''", "'\n "),
                ('r"""', '"""', '"\n '),
                ("/* ", " */", "'\n"),
                ("-- ", "\n", "'"),
                ("# ", "\n", '"'),
            ]
        )
        parts.append(f"{opening}{noise}{inner}secret{noise}{closing} c{generator.randrange(999)}")
    return "select " + ", ".join(parts)


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("masking"))
    generator = random.Random(7)
    rows = [job(f"query{n}", query=text, shape=f"query{n}") for n, text in enumerate(QUERIES)]
    rows += [job(f"message{n}", error=text) for n, text in enumerate(MESSAGES)]
    rows += [job(f"random{n}", query=random_query(generator)) for n in range(300)]
    rows += [
        job("same1", query="/* one */ select a from same where b = 'x' and c = 1"),
        job("same2", query='select a from same where b = "y" and c = 22.5;'),
        job("other", query="select a from `same-2` where b = 'x' and c = 1"),
    ]
    workspace.run("ingest", workspace.write("jobs.ndjson", rows))
    workspace.build()
    return workspace


def test_literals_and_comments_are_masked_and_names_are_kept(ledger):
    samples = {row["query_shape"]: row["sample_query"] for row in ledger.table("query_patterns")}
    assert [samples[f"query{n}"] for n in range(len(QUERIES))] == list(QUERIES.values())


def test_messages_lose_their_values_and_keep_their_meaning(ledger):
    messages = {row["job_id"]: row["error_message"] for row in ledger.table("jobs")}
    assert [messages[f"message{n}"] for n in range(len(MESSAGES))] == list(MESSAGES.values())


def test_no_form_of_literal_reaches_gold(ledger):
    assert "secret" not in json.dumps(ledger.gold())


def test_without_googles_hash_queries_that_differ_only_in_literals_share_a_shape(ledger):
    shapes = {row["job_id"]: row["query_shape"] for row in ledger.table("jobs")}
    assert shapes["same1"] == shapes["same2"] != shapes["other"]
