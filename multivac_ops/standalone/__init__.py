"""Servers of our own on this machine: Airflow and CoreNLP."""
