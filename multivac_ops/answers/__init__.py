"""An English question becomes a query, and the query an answer with evidence."""
