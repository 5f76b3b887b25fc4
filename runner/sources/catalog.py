"""Exported rows of INFORMATION_SCHEMA.TABLES, TABLE_OPTIONS and COLUMN_FIELD_PATHS."""

from runner.sources.tabular.kind import Field, Kind

_NAME = ("table_catalog", "table_schema", "table_name")


def _kind(name: str, identified_by: str, required: tuple[str, ...], **fields: Field) -> Kind:
    return Kind(
        name=name,
        table=f"raw_{name.replace(' ', '_')}",
        identified_by=identified_by,
        # TABLE_STORAGE has a table_type too.
        ruled_out_by=["total_logical_bytes", "active_logical_bytes", "total_rows"],
        required=[*_NAME, *required],
        in_every_row=[*_NAME, required[0]],
        fields={
            "table_catalog": Field("string", "table_catalog", "project_id"),
            "table_schema": Field("string"),
            "table_name": Field("string"),
            **fields,
        },
    )


CATALOG_KINDS = [
    _kind("tables", "table_name + table_type", ("table_type",), table_type=Field("string")),
    _kind(
        "table options",
        "table_name + option_name",
        ("option_name", "option_value"),
        option_name=Field("string"),
        option_value=Field("string"),
    ),
    _kind(
        "column paths",
        "table_name + field_path",
        ("field_path",),
        # COLUMNS has no field_path, and lists the same but for nested fields.
        field_path=Field("string", "field_path", "column_name"),
        data_type=Field("string"),
        description=Field("string"),
    ),
]
