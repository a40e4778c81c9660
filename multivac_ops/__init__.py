"""MULTIVAC turns epidemic-modelling papers into a knowledge base that answers questions."""
