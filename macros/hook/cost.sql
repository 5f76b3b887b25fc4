{# The US list prices, for a run that comes before the ledger has its rates. A test holds them to the seed. #}
{% macro assumed_rates() %}
    {{ return({"on_demand": 6.25, "STANDARD": 0.04, "ENTERPRISE": 0.06, "ENTERPRISE_PLUS": 0.1}) }}
{% endmacro %}

{# The dearest nodes of these jobs, each with the totals of all. #}
{% macro cost_by_node(jobs) %}
    {% set internal = bq_ledger.dataset() ~ "_internal" %}
    {% set rates = api.Relation.create(database=target.database, schema=internal, identifier="ledger_int_rates")
        if "ledger_int_rates" in bq_ledger.tables_in(internal) else none %}
    with
        modelled as (
            select
                *, {{ bq_ledger.pricing_model() }} as pricing_model, {{ bq_ledger.listed_edition() }} as listed_edition
            from {{ jobs }}
        ),

        with_units as (
            select *, {{ bq_ledger.charge() }} as charge, {{ bq_ledger.billed_units() }} as billed_units from modelled
        ),

        with_rates as (
            select
                with_units.*,
                {{ "rate.rate_usd" if rates else "cast(null as float64)" }} as rate_usd,
                case
                    with_units.charge
                    {% for charge, rate in bq_ledger.assumed_rates().items() %}
                        when '{{ charge }}' then {{ rate }}
                    {% endfor %}
                end as assumed_usd
            from
                with_units
                {{ bq_ledger.join_rate("rate", "with_units.charge", "with_units.location", "with_units.billing_date", rates) if rates }}
        ),

        nodes as (
            select
                node_id,
                coalesce(sum(billed_units * coalesce(rate_usd, assumed_usd)), 0) as cost_usd,
                count(*) as job_count,
                {{ bq_ledger.count_if("pricing_model = 'unknown'") }} as unpriced_count,
                string_agg(distinct case when rate_usd is null then charge end, ',') as assumed
            from with_rates
            group by node_id
        )

    select
        cast(null as string) as problem,
        node_id,
        cost_usd,
        sum(cost_usd) over () as run_cost_usd,
        sum(job_count) over () as run_job_count,
        sum(unpriced_count) over () as run_unpriced_count,
        string_agg(assumed, ',') over () as assumed_charges
    from nodes
    order by node_id is null, cost_usd desc, node_id
    limit 5
{% endmacro %}

{% macro print_cost(nodes) %}
    {% if not nodes %}
        {% do log("bq_ledger: none of this run's jobs show yet. The ledger's next build adds them.",
            info=bq_ledger.dialect(bigquery=true, duckdb=false)) %}
        {{ return("") }}
    {% endif %}
    {% set run = nodes[0] %}
    {% set job_count, unpriced_count = run["run_job_count"] | int, run["run_unpriced_count"] | int %}
    {% set lines = ["bq_ledger: this run has cost %s so far, in %s job%s%s" % (
        bq_ledger.dollars(run["run_cost_usd"]),
        job_count,
        "" if job_count == 1 else "s",
        ", not counting the %s whose bytes BigQuery hides" % unpriced_count if unpriced_count else "",
    )] %}
    {% for node in nodes if node["node_id"] and node["cost_usd"] %}
        {% do lines.append("%14s  %s" % (bq_ledger.dollars(node["cost_usd"]), node["node_id"])) %}
    {% endfor %}
    {% for charge, rate in bq_ledger.assumed_rates().items() if charge in (run["assumed_charges"] or "").split(",") %}
        {% do lines.append("  Assumed the US list price of %.2f USD per %s, as %s has no rates yet" % (
            rate, "TiB" if charge == "on_demand" else charge ~ " slot-hour", bq_ledger.dataset()
        )) %}
    {% endfor %}
    {% for line in lines %} {% do log(line, info=true) %} {% endfor %}
{% endmacro %}

{% macro dollars(amount) %} {{ return(("%.4f USD" if 0 < amount < 1 else "%.2f USD") % amount) }} {% endmacro %}
