"""Where a ledger is kept. Each warehouse has the same few parts, set out in base.py."""
