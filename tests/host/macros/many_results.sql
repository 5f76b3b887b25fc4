{# Hand the hook as many results as a large project has, without the time that building them takes. #}
{% macro log_many_results(count, message="CREATE TABLE (1.2m rows, 35.2 GiB processed)") %}
    {% set timing = [{"started_at": run_started_at, "completed_at": run_started_at}] * 2 %}
    {% set results = [] %}
    {% for number in range(count) %}
        {% do results.append({
            "node": {"unique_id": "test.shop.not_null_fct_order_line_items_%s_customer_id.5c9bf9911d" % number},
            "status": "success",
            "timing": timing,
            "execution_time": 12.345678901234567,
            "message": message,
            "adapter_response": {
                "rows_affected": 1200000, "job_id": invocation_id, "project_id": "shop-analytics-prod", "location": "US",
            },
        }) %}
    {% endfor %}
    {% do log("logging") %}
    {% set problem = bq_ledger.log_results(results) %}
    {% do exceptions.raise_compiler_error(problem) if problem else bq_ledger.log_jobs() %}
    {% do log("logged") %}
{% endmacro %}
