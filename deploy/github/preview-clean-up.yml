# Drops a pull request's preview datasets when it closes, merged or not. It serves dbt and Dataform.
name: Preview clean-up

on:
  pull_request:
    types: [closed]

permissions:
  contents: read
  id-token: write

concurrency:
  group: preview-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  drop:
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 15
    env:
      PULL_REQUEST: ${{ github.event.pull_request.number }}
      PACKAGE: ${{ vars.BQ_LEDGER_PACKAGE }}
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install bq-ledger
        run: pip install "$PACKAGE"
      - uses: google-github-actions/auth@v2
        with:
          workload_identity_provider: ${{ vars.WORKLOAD_IDENTITY_PROVIDER }}
          service_account: ${{ vars.PREVIEW_SERVICE_ACCOUNT }}
      - name: Drop the preview's datasets
        run: bq-ledger preview drop --target preview
