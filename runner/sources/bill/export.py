"""Rows of the Cloud Billing export, standard or detailed."""

from runner.sources.jobs import LABELS
from runner.sources.tabular.kind import Caveat, Field, Kind, Records, plain_location
from runner.sources.tabular.values import refuse

_MONTH_FORMATS = ["%Y%m", "%Y%m.0", "%Y-%m", "%Y-%m-01"]
_NOT_A_MONTH = refuse("'column invoice.month: expected a month such as 202601'")


def _credits(condition: str) -> str:
    chosen = f"list_filter(other_credits, lambda item: {condition})"
    return f"list_sum(list_transform({chosen}, lambda item: item.amount))"


BILLING_EXPORT = Kind(
    name="a Cloud Billing export",
    table="raw_billing_export",
    identified_by="cost + usage_start_time | cost + sku + service",
    required=["usage_start_time", "service", "sku"],
    only_rows="trim(service) ilike 'bigquery%'",
    in_every_row=["usage_start_time", "cost", "currency_conversion_rate"],
    fields={
        "usage_start_time": Field("timestamp"),
        "service": Field("string", "service.description"),
        "sku": Field("string", "sku.description"),
        "cost": Field("float64"),
        "cost_type": Field("string"),
        "other_credits": Field(Records({"amount": "float64", "type": "string"}), "credits"),
        "currency": Field("string"),
        "currency_conversion_rate": Field("float64"),
        "usage_amount": Field("float64", "usage.amount_in_pricing_units"),
        "pricing_unit": Field("string", "usage.pricing_unit"),
        # These tell rows apart, so the ones that a file lacks make its form.
        "project_id": Field("string", "project.id", if_absent="project_option"),
        "location": Field("string", "location.location", "location", if_absent="location_option"),
        "invoice_month": Field("string", "invoice.month", if_absent="null"),
        "export_time": Field("timestamp", if_absent="null"),
        "resource": Field("string", "resource.name", "resource.global_name", if_absent="null"),
        "labels": Field(LABELS, if_absent="null"),
    },
    derived={
        "export_form": """concat('file', ' without ' || nullif(absent_fields, ''),
            if(contains(absent_fields, 'project_id') and project_id is not null, ', project', ''),
            if(contains(absent_fields, 'location') and location is not null, ', location', ''))""",
        "project_id": "lower(project_id)",
        "sku": "trim(sku)",
        "location": plain_location("location"),
        "invoice_month": f"""case when invoice_month is not null then coalesce(try_strptime(
            invoice_month, {_MONTH_FORMATS})::date, {_NOT_A_MONTH}) end""",
        "detail": """left(md5(concat(resource, chr(10), array_to_string(list_sort(list_transform(
            labels, lambda item: concat(item.key, '=', item.value))), chr(10)))), 16)""",
        "cost_type": "lower(cost_type)",
        "currency": "coalesce(upper(currency), 'USD')",
        "currency_conversion_rate": """case
            when currency_conversion_rate > 0 then currency_conversion_rate
            when coalesce(upper(currency), 'USD') = 'USD' then 1 end""",
        "free_tier_credits": _credits("item.type = 'FREE_TIER'"),
        "other_credits": _credits("item.type is distinct from 'FREE_TIER'"),
    },
    caveats=[
        Caveat(["other_credits"], "the invoice's credits are left out"),
        Caveat(["invoice_month"], "late rows count in the month of their usage"),
    ],
)
