"""List prices in `us` and `eu`. They stand apart from the ledger's own, in order to check it."""

DAYS_A_MONTH = 30.4

USD_PER_TIB = 6.25
# Enterprise edition in `us`, where the company's reservations are.
USD_PER_SLOT_HOUR = 0.06
USD_PER_COMMITTED_SLOT_HOUR = 0.048
# Physical rates are those of `us`, where the company's one such dataset is.
USD_PER_GIB_MONTH = {
    ("active", "logical"): 0.02,
    ("long_term", "logical"): 0.01,
    ("active", "physical"): 0.04,
    ("long_term", "physical"): 0.02,
}
