"""Exports that tell the rest of the bill: reservations, storage and Cloud Billing."""
