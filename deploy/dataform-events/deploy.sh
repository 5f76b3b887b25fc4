#!/usr/bin/env bash
# Deploys: Dataform's completion log -> sink -> topic -> push subscription -> function.
# Run it once, from the folder that holds ledger.yml, after a first `bq-ledger ingest`:
#   PROJECT=shop-prod REGION=us-central1 DATASET=analytics_ledger LOCATION=us deploy.sh
set -euo pipefail

: "${PROJECT:?the project that holds the Dataform repositories}"
: "${REGION:?the region for the function}"
: "${DATASET:?the dataset of the ledger, without _raw}"
: "${LOCATION:?the BigQuery location of that dataset}"
LEDGER_PROJECT="${LEDGER_PROJECT:-$PROJECT}"
export CLOUDSDK_CORE_PROJECT="$PROJECT"

here="$(cd "$(dirname "$0")" && pwd)"
name=bq-ledger-events
function_account="$name@$PROJECT.iam.gserviceaccount.com"
push_account="bq-ledger-push@$PROJECT.iam.gserviceaccount.com"

# The function's source. Its profile holds no secret: it signs in as the function's own account.
source_dir="$(mktemp -d)"
trap 'rm -rf "$source_dir"' EXIT
cp "$here/main.py" "$here/profiles.yml" ledger.yml "$source_dir"
# Without this setting the function would add _ledger to the profile's dataset.
grep -q '^dataset:' ledger.yml || { echo "Add 'dataset: $DATASET' to ledger.yml" >&2; exit 2; }
python3 -m pip wheel --quiet --no-deps --wheel-dir "$source_dir" "$here/../.."
echo "./$(basename "$source_dir"/*.whl)[events]" >"$source_dir/requirements.txt"

gcloud iam service-accounts create "$name"
gcloud iam service-accounts create bq-ledger-push

# The function may read invocations, run BigQuery jobs and write to the landing tables.
gcloud iam roles create bqLedgerEvents --project "$PROJECT" --title "bq-ledger events" \
  --permissions dataform.workflowInvocations.get,dataform.workflowInvocations.query,dataform.compilationResults.get,dataform.compilationResults.query
gcloud projects add-iam-policy-binding "$PROJECT" --condition None \
  --member "serviceAccount:$function_account" --role "projects/$PROJECT/roles/bqLedgerEvents"
gcloud projects add-iam-policy-binding "$LEDGER_PROJECT" --condition None \
  --member "serviceAccount:$function_account" --role roles/bigquery.jobUser
bq --project_id "$LEDGER_PROJECT" --location "$LOCATION" query --nouse_legacy_sql \
  "grant \`roles/bigquery.dataEditor\` on schema \`$LEDGER_PROJECT.${DATASET}_raw\`
   to 'serviceAccount:$function_account'"

gcloud functions deploy "$name" --gen2 --region "$REGION" --runtime python312 \
  --source "$source_dir" --entry-point on_push --trigger-http --no-allow-unauthenticated \
  --service-account "$function_account" --memory 1Gi --timeout 540s --max-instances 1 \
  --set-env-vars "LEDGER_PROJECT=$LEDGER_PROJECT,LEDGER_DATASET=$DATASET,LEDGER_LOCATION=$LOCATION"
url="$(gcloud functions describe "$name" --region "$REGION" --format 'value(serviceConfig.uri)')"

# The subscription's account may call this function, and do nothing else.
gcloud run services add-iam-policy-binding "$name" --region "$REGION" \
  --member "serviceAccount:$push_account" --role roles/run.invoker
gcloud pubsub topics create "$name"
gcloud pubsub subscriptions create "$name" --topic "$name" \
  --push-endpoint "$url" --push-auth-service-account "$push_account" \
  --ack-deadline 600 --min-retry-delay 30s --max-retry-delay 600s --expiration-period never

# The sink's account may publish to this topic.
gcloud logging sinks create "$name" "pubsub.googleapis.com/projects/$PROJECT/topics/$name" \
  --log-filter "logName=\"projects/$PROJECT/logs/dataform.googleapis.com%2Fworkflow_invocation_completion\""
gcloud pubsub topics add-iam-policy-binding "$name" --role roles/pubsub.publisher \
  --member "$(gcloud logging sinks describe "$name" --format 'value(writerIdentity)')"
