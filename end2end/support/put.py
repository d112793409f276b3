"""Puts a file by SFTP with paramiko, under a temporary name that it then renames.

python put.py PORT USER PASSWORD FILE [INTERRUPT]

With INTERRUPT it stops after the first blocks and closes the file, as it would at Ctrl-C.
"""

import sys
from pathlib import Path

import paramiko


def interrupt(sent: int, _size: int) -> None:
    if sent >= 1 << 16:
        raise KeyboardInterrupt


def main(port: str, user: str, password: str, file: str, *interrupts: str) -> None:
    with paramiko.Transport(("127.0.0.1", int(port))) as transport:
        transport.connect(username=user, password=password)
        client, name = transport.open_sftp_client(), Path(file).name
        assert client is not None
        if interrupts:
            client.put(file, name, callback=interrupt)
        client.put(file, f"{name}.part")
        client.posix_rename(f"{name}.part", name)


if __name__ == "__main__":
    main(*sys.argv[1:])
