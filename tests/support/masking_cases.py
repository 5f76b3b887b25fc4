"""Texts that hold values, each with its masked form."""

QUERIES = {
    "select 'a', \"b\", 12, 1.5e3, .5, 0x1F from t1": "select ?, ?, ?, ?, ?, ? from t1",
    "select '''it's\n''', \"\"\"a \" b\"\"\" from t2": "select ?, ? from t2",
    r"select r'\d', b'\x00', RB"
    + '"x", '
    + r"'a\'b', 'c\\' from t3": "select ?, ?, ?, ?, ? from t3",
    "/* it's secret */ select a -- don't\nfrom t4 # secret": "select a \nfrom t4",
    "select '-- no comment', '/* nor */', a from t5": "select ?, ?, a from t5",
    "select c1 from `p-1.d.t_6` join my-project-7.d.t using (x)": (
        "select c1 from `p-1.d.t_6` join my-project-7.d.t using (x)"
    ),
    "select date '2026-01-15', json '{\"a\": 1}', x-1 from t7": (
        "select date ?, json ?, x-? from t7"
    ),
    "select a from t8 where b = 'never closed secret": "select a from t8 where b = ?",
    "select a from t9 /* never closed secret": "select a from t9",
}

MESSAGES = {
    "Bad int64 value: secret": "Bad int64 value: ?",
    "In orders\nBad double value: 1\nsecret": "In orders\nBad double value: ?",
    "Invalid date: 'secret'": "Invalid date: ?",
    'Invalid datetime string "secret"': "Invalid datetime string ?",
    'Could not cast literal "secret" to type DATE at [1:8]': (
        "Could not cast literal ? to type DATE at [1:8]"
    ),
    "Failed to parse input string 'it's secret' here": "Failed to parse input string ? here",
    "division by zero: 4711 / 0": "division by zero: ?",
    "Invalid time zone: secret": "Invalid time zone: ?",
    "An unparseable IP-address: 10.0.secret": "An unparseable IP-address: ?",
    "Cannot parse regular expression: missing ): (secret": "Cannot parse regular expression: ?",
    "Floating point error in function: LN(-4711)": "Floating point error in function: ?",
    "Latitude is too large. Actual value was 471.1": "Latitude is too large. Actual value was ?",
    "No customer secret@example.com": "No customer ?",
    'Syntax error: Expected ")" but got keyword "FROM"': (
        'Syntax error: Expected ")" but got keyword "FROM"'
    ),
    "Not found: Table shop:raw.clicks": "Not found: Table shop:raw.clicks",
    "can't run {{ x }}\nit's \\ over": "can't run {{ x }}\nit's \\ over",
}
