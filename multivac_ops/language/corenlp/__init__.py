"""Stanford CoreNLP as a second parser: a client for its HTTP API, and starting its server."""
