"""Airflow's folder and configuration for one machine."""

import json
import os
import secrets
import shutil
from pathlib import Path

from multivac_ops.settings import ARXIV_POOL, CPU_POOL, Settings
from multivac_ops.standalone.ports import HOST, free_port

USER = "admin"


def shipped(name: str) -> Path:
    """`dags` and `plugins` lie in the package in a wheel, and at the top of a checkout."""
    here = Path(__file__).resolve().parent
    return here / name if (here / name).is_dir() else here.parents[1] / name


class Home:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.folder = settings.airflow_home
        self.url = f"http://{HOST}:{settings.port}"
        self.tasks_port = free_port()
        self.tasks_url = f"http://{HOST}:{self.tasks_port}/execution"
        self.database = self.folder / "airflow.db"
        self.logs = self.folder / "logs"
        self.logs.mkdir(parents=True, exist_ok=True)
        self.folder.chmod(0o700)  # it holds the password and the signing keys
        (self.folder / "config").mkdir(exist_ok=True)
        shutil.copy(Path(__file__).with_name("airflow_local_settings.py"), self.folder / "config")
        self.password = self._secrets("passwords.json", USER)[USER]

    def environment(self) -> dict[str, str]:
        """Variables for tuning pass through. Those that say where data goes and who may connect are set here, so that
        the settings of another Airflow in the same shell cannot leak in."""
        keys = self._secrets("keys.json", "jwt", "api")
        tuning = {
            "CORE__PARALLELISM": str(sum(self.pools().values()) + 1),
            "CORE__MAX_ACTIVE_TASKS_PER_DAG": str(sum(self.pools().values()) + 1),
            "SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME": "0.5",
            "DAG_PROCESSOR__PARSING_PROCESSES": "1",
            "DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": "600",
        }
        fixed = {
            "CORE__DAGS_FOLDER": str(shipped("dags")),
            "CORE__PLUGINS_FOLDER": str(shipped("plugins")),
            "CORE__LOAD_EXAMPLES": "False",
            "CORE__DAGS_ARE_PAUSED_AT_CREATION": "False",
            "CORE__EXECUTOR": "LocalExecutor",
            "CORE__AUTH_MANAGER": "airflow.api_fastapi.auth.managers.simple.simple_auth_manager.SimpleAuthManager",
            "CORE__SIMPLE_AUTH_MANAGER_USERS": f"{USER}:admin",
            "CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS": "False",
            "CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": str(self.folder / "passwords.json"),
            "CORE__EXECUTION_API_SERVER_URL": f"{self.tasks_url}/",
            "DATABASE__SQL_ALCHEMY_CONN": f"sqlite:///{self.database}?timeout=20",
            "DATABASE__SQL_ALCHEMY_CONN_ASYNC": f"sqlite+aiosqlite:///{self.database}?timeout=20",
            "LOGGING__BASE_LOG_FOLDER": str(self.logs),
            "API__HOST": HOST,
            "API__PORT": str(self.settings.port),
            "API__BASE_URL": self.url,
            "API__SECRET_KEY": keys["api"],
            "API_AUTH__JWT_SECRET": keys["jwt"],
            "SCHEDULER__ENABLE_HEALTH_CHECK": "False",
        }
        return (
            {f"AIRFLOW__{name}": value for name, value in tuning.items()}
            | {name: value for name, value in os.environ.items() if not name.startswith("MULTIVAC_")}
            | {f"AIRFLOW__{name}": value for name, value in fixed.items()}
            | {"AIRFLOW_HOME": str(self.folder), "AIRFLOW_CONFIG": str(self.folder / "airflow.cfg")}
            | {"NO_PROXY": ",".join(filter(None, [HOST, os.environ.get("NO_PROXY")]))}
            | self.settings.as_environment()
        )

    def pools(self) -> dict[str, int]:
        return {CPU_POOL: self.settings.workers, ARXIV_POOL: 2}

    def _secrets(self, file: str, *names: str) -> dict[str, str]:
        """Made on first use, and the same from then on."""
        path = self.folder / file
        if not path.exists():
            path.write_text(json.dumps({name: secrets.token_hex(8 if name == USER else 32) for name in names}))
        stored: dict[str, str] = json.loads(path.read_text())
        return stored
