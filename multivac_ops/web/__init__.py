"""What the Airflow plugin serves."""
