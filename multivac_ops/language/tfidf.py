"""TF-IDF. The inverse document frequencies are fitted on the whole corpus; each paper's weights apply them.

idf = 1 + ln((1 + papers) / (1 + papers with the term)), and weight = (1 + ln count) × idf, scaled to unit length.
"""

import duckdb
import pyarrow as pa

from multivac_ops.store.queries import CorpusTables


def fit(tables: CorpusTables, papers: int) -> pa.Table:
    query = f"""SELECT term, count(*) AS papers, 1 + ln((1 + {papers:d}) / (1 + count(*))) AS idf
                FROM terms GROUP BY term ORDER BY term"""
    return tables.arrow(query)


def apply(connection: duckdb.DuckDBPyConnection, fitted_papers: int) -> pa.Table:
    """Needs the views `terms` and `idf`. A term that the fit has not seen is in none of its papers."""
    # The sum is ordered so that rounding does not depend on how the threads shared the rows.
    query = f"""
        WITH raw AS (
            SELECT batch, digest, term, (1 + ln(count)) * coalesce(idf, 1 + ln(1 + {fitted_papers:d})) AS weight
            FROM terms LEFT JOIN idf USING (term)
        ), lengths AS (SELECT digest, sqrt(sum(weight * weight ORDER BY term)) AS length FROM raw GROUP BY digest)
        SELECT batch, digest, term, weight / length AS weight FROM raw JOIN lengths USING (digest) ORDER BY digest, term
    """
    return connection.sql(query).to_arrow_table()
