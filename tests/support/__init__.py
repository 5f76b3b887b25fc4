"""What the tests share: a scratch ledger, row makers and loopback servers."""
