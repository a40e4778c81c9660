"""The few calls to Airflow's REST API that starting it and running the DAGs need."""

from typing import Any

import httpx

from multivac_ops.errors import UnavailableError


class AirflowClient:
    def __init__(self, url: str, user: str, password: str) -> None:
        self.http = httpx.Client(base_url=url, timeout=60, trust_env=False)
        token = self._send("POST", "/auth/token", json={"username": user, "password": password})["access_token"]
        self.http.headers["Authorization"] = f"Bearer {token}"

    def call(self, method: str, path: str, body: Any = None, **query: Any) -> Any:
        return self._send(method, f"/api/v2{path}", json=body, params=query)

    def check(self, url: str) -> None:
        self._send("GET", url)

    def dags(self) -> set[str]:
        return {dag["dag_id"] for dag in self.call("GET", "/dags")["dags"]}

    def set_pools(self, slots: dict[str, int]) -> None:
        pools = [{"name": name, "slots": count} for name, count in slots.items()]
        self.call(
            "PATCH",
            "/pools",
            {"actions": [{"action": "create", "entities": pools, "action_on_existence": "overwrite"}]},
        )

    def trigger(self, dag: str, **params: Any) -> str:
        return str(self.call("POST", f"/dags/{dag}/dagRuns", {"logical_date": None, "conf": params})["dag_run_id"])

    def runs(self, dag: str) -> list[dict[str, Any]]:
        """The latest first."""
        return list(self.call("GET", f"/dags/{dag}/dagRuns", order_by="-id", limit=100)["dag_runs"])

    def state(self, dag: str, run: str) -> str:
        return str(self.call("GET", f"/dags/{dag}/dagRuns/{run}")["state"])

    def tasks(self, dag: str, run: str) -> list[dict[str, Any]]:
        tasks: list[dict[str, Any]] = []
        while True:
            page = self.call(
                "GET", f"/dags/{dag}/dagRuns/{run}/taskInstances", offset=len(tasks), limit=100, order_by="id"
            )
            tasks += page["task_instances"]
            if not page["task_instances"] or len(tasks) >= page["total_entries"]:
                return tasks

    def log(self, task: dict[str, Any]) -> list[dict[str, Any]]:
        path = "/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/logs/{try_number}".format(**task)
        return list(self.call("GET", path, map_index=task["map_index"], full_content=True)["content"])

    def _send(self, method: str, path: str, **arguments: Any) -> Any:
        try:
            return self.http.request(method, path, **arguments).raise_for_status().json()
        except httpx.HTTPError as error:
            raise UnavailableError(
                f"Airflow did not answer {method} {path}: {str(error).partition(chr(10))[0]}"
            ) from error
