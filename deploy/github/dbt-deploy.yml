# Builds a dbt project in production after each merge, and tells the ledger.
# Copy it to .github/workflows/. docs/checks.md lists what to set up.
name: dbt deploy

on:
  push:
    branches: [main]

permissions:
  contents: read
  id-token: write

concurrency:
  group: deploy

jobs:
  deploy:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    environment: production
    env:
      PACKAGE: ${{ vars.BQ_LEDGER_PACKAGE }}
      DO_NOT_TRACK: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install bq-ledger
        run: pip install "$PACKAGE"
      - uses: google-github-actions/auth@v2
        with:
          workload_identity_provider: ${{ vars.WORKLOAD_IDENTITY_PROVIDER }}
          service_account: ${{ vars.DEPLOY_SERVICE_ACCOUNT }}
      - name: Build production
        id: build
        run: |
          dbt deps
          dbt build --target prod
      - name: Update the ledger
        if: ${{ !cancelled() && steps.build.outcome != 'skipped' }}
        run: |
          bq-ledger ingest --environment prod target/manifest.json target/run_results.json
          bq-ledger build
