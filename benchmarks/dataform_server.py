"""The fake Dataform API with synthetic invocations, whose pages are serialised ahead of time.

    python -m benchmarks.dataform_server INVOCATIONS ACTIONS LATENCY_SECONDS

It prints its endpoint, then answers each line on stdin with the number of action queries so far.
"""

import sys

from google.cloud import dataform_v1

from support.fake_dataform import START, FakeDataform, action, compiled, timing

RUNS_PER_COMPILATION = 10
SQL = "select order_id, sum(amount) as amount from `shop-prod.raw.payments` group by 1;\n" * 6


class PreparedDataform(FakeDataform):
    """Every invocation has the same one page of actions."""

    def __init__(self, invocations: int, actions: int, latency: float) -> None:
        super().__init__(page_size=1000, latency=latency)
        names = [f"table_{number}" for number in range(actions)]
        ran = [
            action(
                name,
                bigquery_action={"job_id": f"dataform-gcp-{name:0>36}", "sql_script": SQL},
                invocation_timing=timing(START),
            )
            for name in names
        ]
        kind = dataform_v1.QueryWorkflowInvocationActionsResponse
        self._actions = kind.serialize(kind(workflow_invocation_actions=ran))
        kind = dataform_v1.QueryCompilationResultActionsResponse
        self._graph = kind.serialize(kind(compilation_result_actions=list(map(compiled, names))))
        for number in range(invocations):
            start, compilation = START + 3600 * number, f"c{number // RUNS_PER_COMPILATION}"
            self.add_compilation(compilation, [], created=start)
            self.add_invocation(f"run-{number}", [], compilation=compilation, start=start)

    def QueryWorkflowInvocationActions(self, request: object) -> bytes:
        return self._actions

    def QueryCompilationResultActions(self, request: object) -> bytes:
        return self._graph


if __name__ == "__main__":
    with PreparedDataform(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])) as fake:
        print(fake.endpoint, flush=True)
        for _ in sys.stdin:
            print(len(fake.requests["QueryWorkflowInvocationActions"]), flush=True)
