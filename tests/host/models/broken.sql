{{ config(enabled=env_var("SHOP_ERROR", "") != "") }}
select 1 as n
{% if execute %} {% do exceptions.raise_compiler_error(env_var("SHOP_ERROR")) %} {% endif %}
