"""The steps as Airflow operators. No other part of the package imports Airflow."""
