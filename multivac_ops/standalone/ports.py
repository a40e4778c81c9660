"""Ports on loopback."""

import os
import socket

from multivac_ops.errors import MultivacError

HOST = "127.0.0.1"


def check_port(port: int, advice: str) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise MultivacError(f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. {advice}") from error


def free_port() -> int:
    with socket.create_server((HOST, 0)) as server:
        return int(server.getsockname()[1])
