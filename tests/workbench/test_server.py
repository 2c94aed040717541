import http.client
import signal
import socket
from pathlib import Path

import pytest
from helpers.command_line import command, wait_until
from helpers.workbench import Server

pytestmark = pytest.mark.slow

SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def answer(server, path="/", method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    headers = {name.replace("_", "-"): v.format(port=server.port) for name, v in headers.items()}
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


@pytest.mark.parametrize(("path", "headers", "ok"), [("/", {}, 200), (SOCKET, UPGRADE, 101)])
def test_only_its_own_host_and_origin_are_answered(server, path, headers, ok):
    for name in "127.0.0.1:{port}", "localhost:{port}":
        assert answer(server, path, Host=name, Origin=f"http://{name}", **headers).status == ok
    for host in "games.example:{port}", "127.0.0.1.example:{port}", "127.0.0.1:1", "localhost":
        assert answer(server, path, Host=host, **headers).status == 403
    for origin in "http://games.example", "null", "http://127.0.0.1:1", "https://127.0.0.1:{port}":
        assert answer(server, path, Origin=origin, **headers).status == 403


def test_another_site_may_link_to_it_but_not_embed_it(server):
    for kind, status in ("document", 200), ("iframe", 403), ("script", 403):
        assert answer(server, Sec_Fetch_Site="cross-site", Sec_Fetch_Dest=kind).status == status
    assert "default-src 'self'" in answer(server).headers["Content-Security-Policy"]


def test_a_huge_upload_is_refused_unread(server):
    assert answer(server, method="POST", Content_Length="1000000000").status == 413


def test_only_files_in_the_folder_open(server):
    outside = server.folder.with_name("outside.yaml")
    outside.write_text("name: secret")
    (server.folder / "link-out.yaml").symlink_to(outside)
    for name in "..%2Foutside.yaml", "link-out.yaml", str(outside), "missing.yaml":
        assert answer(server, f"/open/{name}").status == 404
    (server.folder / "link-out.yaml").unlink()


def children(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [child for each in lists for child in each.read_text().split()]


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="reads Linux's /proc")
def test_a_busy_port_gets_another_on_loopback_and_ctrl_c_ends_everything(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        taken = busy.getsockname()[1]
        server = Server(tmp_path / "new folder", "--port", taken)
    assert server.port != taken
    assert answer(server).status == 200
    assert server.folder.is_dir()
    rows = [line.split() for f in Path("/proc/net").glob("tcp*") for line in f.open()]
    listening = [r[1] for r in rows if r[1].endswith(f":{server.port:04X}") and r[3] == "0A"]
    assert listening == [f"0100007F:{server.port:04X}"]

    workers = children(server.process.pid)
    assert workers
    assert server.stop(signal.SIGINT) == 130
    wait_until(lambda: not any(map(running, workers)), 30)
    assert "Traceback" not in server.log


def test_a_file_is_not_a_folder(tmp_path):
    (tmp_path / "my.yaml").touch()
    done = command("app", tmp_path / "my.yaml")
    assert (done.status, "is a file" in done.err) == (2, True)
