"""A private Airflow on this machine, for `multivac up` and `multivac demo`."""
