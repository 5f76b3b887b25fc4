-- The accountants' own ledger, which shares its name with a gold table.
select 1 as entry_id
