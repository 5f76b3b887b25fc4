"""The company's teams, and the words from which their tables are named."""

from dataclasses import dataclass

ADMIN_PROJECT = "shop-bq-admin"
MAIN_RESERVATION = f"{ADMIN_PROJECT}:US.analytics"


@dataclass(frozen=True)
class Team:
    name: str
    tool: str
    monthly_usd: float
    systems: str
    entities: str
    dimensions: str
    measures: str
    location: str = "us"
    reservation: str | None = None

    @property
    def project(self) -> str:
        return f"shop-{self.name}"

    def person(self, role: str) -> str:
        return f"{role}@{self.name}.example.com"

    def service_account(self, name: str) -> str:
        return f"{name}@{self.project}.iam.gserviceaccount.com"


TEAMS = (
    Team(
        "finance",
        "dbt",
        5_200,
        systems="erp billing treasury checkout",
        entities="order invoice payment refund payout subscription chargeback credit_note",
        dimensions="currency_code payment_method legal_entity cost_center tax_region plan_name",
        measures="gross_amount net_amount tax_amount discount_amount fee_amount margin_amount",
    ),
    Team(
        "product",
        "dbt",
        7_400,
        systems="web ios android backend",
        entities="session page_view search_request cart_event signup review wishlist_item exposure",
        dimensions="device_type browser_name app_version landing_page experiment_arm feature_area",
        measures="engaged_seconds scroll_depth click_count error_count load_time_ms basket_value",
        reservation=MAIN_RESERVATION,
    ),
    Team(
        "logistics",
        "dbt",
        4_300,
        systems="wms carrier fleet supplier",
        entities="shipment parcel_scan stock_movement pick_task purchase_order parcel_return route",
        dimensions="warehouse_code carrier_name service_level delivery_zone package_type dock_name",
        measures="weight_kg distance_km shipping_cost handling_minutes delay_minutes unit_count",
    ),
    Team(
        "science",
        "dbt",
        3_600,
        systems="serving training feature_store labelling",
        entities="recommendation prediction fraud_signal forecast price_quote churn_score ranking",
        dimensions="model_name model_version segment_name score_band product_category placement",
        measures="predicted_value actual_value confidence latency_ms expected_uplift feature_drift",
        reservation=MAIN_RESERVATION,
    ),
    Team(
        "marketing",
        "dataform",
        4_800,
        systems="ads crm affiliate newsletter",
        entities="ad_click impression email_send conversion lead voucher touchpoint survey_answer",
        dimensions="campaign_name channel_group creative_format audience_name utm_source language",
        measures="spend_amount attributed_revenue reach_count open_count bid_amount view_seconds",
        location="eu",
    ),
)
