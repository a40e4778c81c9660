"""Serves multivac_ops.web under /multivac, behind Airflow's login."""

from airflow.api_fastapi.core_api.security import requires_authenticated
from airflow.plugins_manager import AirflowPlugin

from multivac_ops.web.app import create_app


class MultivacPlugin(AirflowPlugin):
    name = "multivac"
    # Airflow puts no login in front of a plugin's routes unless they ask for it.
    fastapi_apps = [{"app": create_app(requires_authenticated()), "url_prefix": "/multivac", "name": "MULTIVAC"}]  # noqa: RUF012
