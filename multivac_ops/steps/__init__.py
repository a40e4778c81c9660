"""The pipeline's steps: plain functions from stored tables to stored tables, each safe to run twice."""
