# Builds each pull request of a Dataform project into datasets of its own, checks it and comments.
# Copy it to .github/workflows/ with preview-clean-up.yml. docs/checks.md lists what to set up.
name: Dataform pull request

on:
  pull_request:

permissions:
  contents: read
  id-token: write
  pull-requests: write

# Shared with preview-clean-up.yml, so that a late build cannot outlive the clean-up.
concurrency:
  group: preview-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  preview:
    # A fork gets no credentials.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      PULL_REQUEST: ${{ github.event.pull_request.number }}
      PACKAGE: ${{ vars.BQ_LEDGER_PACKAGE }}
      DO_NOT_TRACK: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      # The checkout is the pull request merged into its base, which is its first parent.
      - name: Check out the base
        run: git worktree add "$RUNNER_TEMP/base" HEAD^1
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install bq-ledger
        run: pip install "$PACKAGE"
      - uses: google-github-actions/auth@v2
        with:
          workload_identity_provider: ${{ vars.WORKLOAD_IDENTITY_PROVIDER }}
          service_account: ${{ vars.PREVIEW_SERVICE_ACCOUNT }}
      - name: Install the Dataform CLI
        run: npm install --global @dataform/cli@3

      - name: Compile both versions as production
        run: |
          dataform compile "$RUNNER_TEMP/base" --json > "$RUNNER_TEMP/old.json"
          dataform compile --json > "$RUNNER_TEMP/new.json"
      - name: Name the preview
        run: |
          name=$(bq-ledger preview name)
          echo "PREVIEW=$name" >> "$GITHUB_ENV"
      - name: Create the preview's datasets
        run: |
          dataform compile --schema-suffix "$PREVIEW" --json > "$RUNNER_TEMP/preview.json"
          bq-ledger preview create "$RUNNER_TEMP/preview.json" --target preview
      - name: Build the preview
        run: dataform run --schema-suffix "$PREVIEW" --full-refresh

      - name: Check contracts against the production ledger
        if: ${{ !cancelled() }}
        run: bq-ledger check contracts --against "$RUNNER_TEMP/old.json" "$RUNNER_TEMP/new.json" --format markdown > contracts.md
      # Production's ledger knows only what is merged, so this version's metadata goes into a scratch one.
      - name: Check standards
        if: ${{ !cancelled() }}
        run: |
          bq-ledger ingest --db preview.duckdb "$RUNNER_TEMP/new.json"
          bq-ledger build --db preview.duckdb --quiet
          bq-ledger report --db preview.duckdb --out preview.html
          bq-ledger check standards --db preview.duckdb --format markdown > standards.md
      - id: report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: preview-report
          path: preview.html
      - name: Comment
        if: ${{ !cancelled() }}
        env:
          GITHUB_TOKEN: ${{ github.token }}
          REPORT_URL: ${{ steps.report.outputs.artifact-url }}
        run: bq-ledger preview comment contracts.md standards.md --report-url "$REPORT_URL"
