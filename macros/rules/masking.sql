{# GoogleSQL's tokens, as RE2. An unclosed string or comment runs to the end, so that it leaks nothing. #}
{% macro sql_tokens() %}
    {% set strings -%}
        '''(?:[^\\]|\\.)*?(?:'''|\\?$)|"""(?:[^\\]|\\.)*?(?:"""|\\?$)|'(?:[^'\\]|\\.)*(?:'|\\?$)|"(?:[^"\\]|\\.)*(?:"|\\?$)
    {%- endset %}
    {{ return({
        "strings": strings,
        "numbers": "\\b0[xX][0-9a-fA-F]+|\\b\\d+(?:\\.\\d*)?(?:[eE][+-]?\\d+)?|\\B\\.\\d+(?:[eE][+-]?\\d+)?",
        "comments": "/\\*.*?(?:\\*/|$)|(?:--|#)[^\\n]*",
        "quoted_names": "`[^`\\n'\"]*`",
    }) }}
{% endmacro %}

{# The query without its comments, and with `?` for each literal. #}
{% macro mask_query(query) %}
    {% set token = bq_ledger.sql_tokens() %}
    {% set uncommented = bq_ledger.replace_matches(
        query, "(?s)(%s|%s)|%s" % (token.quoted_names, token.strings, token.comments), "\\1"
    ) %}
    {# A replacement cannot tell which branch matched, so names get a `?` too and then lose it. #}
    {% set masked = bq_ledger.replace_matches(
        uncommented,
        "(?s)(%s|[a-z]-\\d+\\.`?[A-Za-z_]\\w*\\.)|(?:\\b[rRbB]{1,2})?(?:%s)|%s" % (token.quoted_names, token.strings, token.numbers),
        "\\1?",
    ) %}
    {{ return("trim(replace(replace(%s, '`?', '`'), '.?', '.'), %s)" % (masked, bq_ledger.literal(" \t\r\n"))) }}
{% endmacro %}

{# Equal for queries that differ only in literals and comments. One pass, as it runs on every row. #}
{% macro hash_without_literals(query) %}
    {% set token = bq_ledger.sql_tokens() %}
    {% set bare = bq_ledger.replace_matches(
        query, "(?s)(%s)|%s|%s|%s" % (token.quoted_names, token.strings, token.comments, token.numbers), "\\1"
    ) %}
    {{ return(bq_ledger.md5_hex("trim(%s, %s)" % (bare, bq_ledger.literal(" \t\r\n;")))) }}
{% endmacro %}

{#
  An error message without the values that it quotes from rows or from the query. Quoted text stays
  only where it is punctuation, or where the word before it says that it is a name. Nothing marks the
  end of an unquoted value, which may span lines, so it takes the rest of the message with it.
#}
{% macro mask_message(message) %}
    {% set unquoted_values -%}
        (?i)(\b(?:(?:bad|invalid) (?:\w+ ){0,2}?(?:value|date|time|datetime|timestamp|string|literal|input|json)(?: string)?|value|values|overflow|out of (?:\w+ )?range|by zero|duplicate(?: \w+){0,2} key|time zone|ip-address|parse regular expression|error in (?:function|expression)): |\bactual value was )(?s:.*)
    {%- endset %}
    {% set kept -%}
        \b(?:keyword|identifier|column|table|function|field|name|alias|model|dataset|schema|relation|permission|expected|or):? ["'`][\w.:$-]+["'`]|["'][^\pL\pN\s]{1,3}["']
    {%- endset %}
    {% set quoted -%}
        \B"(?:[^"\\]|\\.)*"|\B'(?:[^'\\]|\\.|\b'\b)*'\B|\b[rb]["'][^\n]*["']|\B["'][^\n]*\.\.\.|\bliteral -?\d\S*|[\w.+-]+@[\w-]+\.[\w.-]+
    {%- endset %}
    {% set without_values = bq_ledger.replace_matches(message, unquoted_values, "\\1?") %}
    {% set marked = bq_ledger.replace_matches(without_values, "(?is)(%s)|%s" % (kept, quoted), "\\1\x01") %}
    {% set unmarked = bq_ledger.replace_matches(marked, "([\"'`])\x01", "\\1") %}
    {{ return("replace(%s, chr(1), '?')" % unmarked) }}
{% endmacro %}
