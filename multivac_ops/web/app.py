"""The HTTP interface."""

from collections.abc import Callable
from typing import Any

from fastapi import Depends, FastAPI, HTTPException

from multivac_ops.errors import MultivacError
from multivac_ops.settings import load_settings


def create_app(require_login: Callable[..., Any]) -> FastAPI:
    # FastAPI's own pages would not get the login.
    app = FastAPI(title="MULTIVAC", dependencies=[Depends(require_login)], openapi_url=None)

    @app.get("/status")
    def status() -> dict[str, Any]:
        # Every Airflow process loads the plugin, so DuckDB is imported only when asked for.
        from multivac_ops.store.status import store_status
        from multivac_ops.store.store import Store

        try:
            return store_status(Store(load_settings()))
        except MultivacError as error:
            raise HTTPException(503, str(error)) from error

    return app
