{{ config(materialized="table", enabled=bq_ledger.is_enabled()) }}

{%- set name_rule = bq_ledger.setting("gold_name_rule") %}
{%- set rules = [
    ("description", "description is null", "'Describe the table.'"),
    (
        "columns",
        "column_count = 0 or undescribed_columns is not null",
        "'Describe ' || coalesce(undescribed_columns, 'its columns') || '.'",
    ),
    ("owner", "owner is null", "'Set the meta key or label `owner`.'"),
    ("support_channel", "support_channel is null", "'Set the meta key or label `support_channel`.'"),
    ("refresh", "refresh is null", "'Set the meta key or label `refresh`.'"),
    (
        "name",
        "not " ~ bq_ledger.matches(bq_ledger.bare_table_name("table_name"), "^(?:%s)$" % name_rule),
        bq_ledger.literal("Rename it to fit %s" % name_rule),
    ),
    (
        "primary_key",
        "not has_key",
        "case when tool = 'dataform' then 'Add a uniqueKey assertion.' "
        ~ "else 'Test its key with unique and not_null, or unique_combination_of_columns.' end",
    ),
] %}

with
    entries as (select * from {{ ref("bq_ledger", "ledger_dictionary") }} where is_gold),

    -- A described struct need not describe each of its fields.
    column_facts as (
        select
            table_name,
            count(column_name) as column_count,
            string_agg(
                case when description is null and column_name not like '%.%' then column_name end,
                ', '
                order by column_name
            ) as undescribed_columns,
            coalesce(max(is_key), false) as has_key
        from entries
        group by table_name
    ),

    gold_tables as (select * from entries inner join column_facts using (table_name) where column_name is null),

    judged as (
        select
            gold_tables.*,
            case
                rule_number {%- for name, _, _ in rules %} when {{ loop.index }} then '{{ name }}' {% endfor -%}
            end as rule,
            case
                {%- for _, is_broken, action in rules %}
                    when rule_number = {{ loop.index }} and ({{ is_broken }}) then {{ action }}
                {%- endfor %}
            end as action
        from gold_tables
        cross join {{ bq_ledger.each_integer(1, rules | length, "rule_number") }}
    )

select team, table_name, rule, action, owner, tool, node_id, file_path
from judged
where action is not null
