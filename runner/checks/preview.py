"""A pull request's own datasets. Only one that carries its label and its name is ever dropped."""

import hashlib
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from runner.console import note
from runner.errors import BadInput, Failure

if TYPE_CHECKING:
    from runner.ledger import Ledger
    from runner.warehouses.bigquery_connection import BigQueryConnection

LABEL = "bq_ledger_preview"


def preview_name(repository: str, pull_request: int) -> str:
    """No branch name or title plays a part. The hash tells repositories apart."""
    return f"pr_{pull_request}_{hashlib.sha256(repository.lower().encode()).hexdigest()[:8]}"


def create_preview(ledger: "Ledger", name: str, artifact: Path) -> None:
    """Make every dataset that the artifact builds in, after checking that all are the preview's."""
    from runner.checks.artifacts import read_graph

    nodes = [node for node in read_graph(artifact).nodes.values() if node.table]
    with closing(_connect(ledger)) as connection:
        datasets = set()
        for node in nodes:
            project, _, dataset = (node.table or "").rpartition(".")[0].rpartition(".")
            if project == connection.project and _is_named_for(dataset, name):
                datasets.add(dataset)
            elif node.kind != "source":
                raise BadInput(
                    f"{node.id} would be built as {node.table}, outside the preview. Every "
                    f"dataset must be in {connection.project} and have `{name}` in its name."
                )
        existing = connection.dataset_labels()
        for dataset in sorted(datasets & existing.keys()):
            if existing[dataset].get(LABEL) != name:
                raise Failure(f"{dataset} exists, and no preview created it: drop or rename it")
        for dataset in sorted(datasets - existing.keys()):
            connection.create_dataset(dataset, labels={LABEL: name})
            note(f"Created {connection.project}.{dataset}")


def drop_preview(ledger: "Ledger", name: str) -> None:
    with closing(_connect(ledger)) as connection:
        labels = connection.dataset_labels()
        named = [dataset for dataset in sorted(labels) if _is_named_for(dataset, name)]
        for dataset in named:
            if labels[dataset].get(LABEL) == name:
                connection.drop_dataset(dataset)
                note(f"Dropped {connection.project}.{dataset}")
            else:
                note(f"Left {connection.project}.{dataset}: no preview created it")
        if not named:
            note(f"{connection.project} has no dataset of {name}")


def _is_named_for(dataset: str, name: str) -> bool:
    """dbt puts a custom schema after the name, and Dataform puts its dataset before."""
    return f"_{name}_" in f"_{dataset}_"


def _connect(ledger: "Ledger") -> "BigQueryConnection":
    if ledger.target.output.get("type") != "bigquery":
        raise BadInput("a preview needs a BigQuery target: name it with --profile and --target")
    from runner.warehouses.bigquery_connection import BigQueryConnection

    return BigQueryConnection(ledger.target.output, ledger.settings.max_bytes_billed)
