# Creates a Dataform workspace for each new branch, and deletes it after the merge.
# Copy it to .github/workflows/ in the Dataform repository and set these Actions variables:
#   DATAFORM_REPOSITORY         projects/P/locations/L/repositories/R
#   BQ_LEDGER_PACKAGE           what pip installs, such as git+https://HOST/bq-ledger@TAG
#   WORKLOAD_IDENTITY_PROVIDER  projects/N/locations/global/workloadIdentityPools/POOL/providers/ID
#   DATAFORM_SERVICE_ACCOUNT    an account with roles/dataform.editor on the repository
name: Dataform workspace

on:
  create:
  pull_request:
    types: [closed]

permissions:
  id-token: write

concurrency:
  group: dataform-workspace-${{ github.event.pull_request.head.ref || github.event.ref }}

jobs:
  workspace:
    # A fork's branch may share its name with one of this repository's.
    if: >-
      github.event.ref_type == 'branch' ||
      (github.event.pull_request.merged && github.event.pull_request.head.repo.full_name == github.repository)
    runs-on: ubuntu-latest
    timeout-minutes: 15
    # Names reach the shell only as variables, so that they stay text.
    env:
      BRANCH: ${{ github.event.pull_request.head.ref || github.event.ref }}
      REPOSITORY: ${{ vars.DATAFORM_REPOSITORY }}
      PACKAGE: ${{ vars.BQ_LEDGER_PACKAGE }}
    steps:
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install bq-ledger
        run: pip install "$PACKAGE"
      - uses: google-github-actions/auth@v2
        with:
          workload_identity_provider: ${{ vars.WORKLOAD_IDENTITY_PROVIDER }}
          service_account: ${{ vars.DATAFORM_SERVICE_ACCOUNT }}
      - name: Create the workspace
        if: github.event_name == 'create'
        run: bq-ledger dataform workspace create --repository "$REPOSITORY" -- "$BRANCH"
      - name: Delete the workspace, unless it holds work
        if: github.event_name == 'pull_request'
        run: bq-ledger dataform workspace delete --repository "$REPOSITORY" -- "$BRANCH"
