{{ config(enabled=env_var("SHOP_ERROR", "") != "") }}
select n from {{ ref("broken") }}
