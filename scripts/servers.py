"""Install, start and stop throw-away Elasticsearch and OpenSearch servers on loopback.

    eval "$(python3 scripts/servers.py start)"     # or name some: start opensearch-3 elasticsearch-9
    python3 scripts/servers.py stop

`start` prints the variables that the tests read. It installs OpenSearch and the servers' Java with
micromamba, fetches Elasticsearch with Maven, and makes certificates with openssl. `node-1` and `node-2` form
one cluster.
"""

import argparse
import base64
import os
import pwd
import secrets
import shlex
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple


class Server(NamedTuple):
    product: str
    version: str
    port: int
    secure: bool = False
    first_node: int | None = None
    """In a cluster, how many ports below this one's its master is."""


SERVERS = {
    "opensearch-3": Server("opensearch", "3.5.0", 9200),
    "elasticsearch-9": Server("elasticsearch", "9.1.5", 9201),
    "opensearch-2": Server("opensearch", "2.19.1", 9202),
    "elasticsearch-8": Server("elasticsearch", "8.19.5", 9203),
    "elasticsearch-secure": Server("elasticsearch", "9.1.5", 9204, secure=True),
    "node-1": Server("elasticsearch", "9.1.5", 9205, first_node=0),
    "node-2": Server("elasticsearch", "9.1.5", 9206, first_node=1),
}
JAVA = "openjdk=21"  # the one version that all of them run on
START_SECONDS = 300
# The privileges that docs/engines.md tells users to grant.
ROLES = """
writer: {indices: [{names: ["odmiana-test-*"], privileges: [manage, read, write]}]}
reader: {indices: [{names: ["odmiana-test-*"], privileges: [read, view_index_metadata]}]}
narrow: {indices: [{names: ["odmiana-test-*-narrow"], privileges: [read, view_index_metadata]}]}
"""
# Not in the checkout: under root the servers run as `nobody`, who may be unable to reach that.
HOME = Path(os.environ.get("ODMIANA_SERVERS_HOME") or f"{tempfile.gettempdir()}/odmiana-servers-{os.getuid()}")


def run(*command: object, **options: Any) -> None:
    if not shutil.which(str(command[0])):
        sys.exit(f"{command[0]} is needed, and not installed")
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    if result.returncode:
        sys.exit(f"{command[0]} failed:\n{result.stdout[-3000:]}{result.stderr[-3000:]}")


def conda_environment(*packages: str) -> Path:
    prefix = HOME / packages[0].replace("=", "-")
    if not (prefix / ".complete").exists():
        print(f"installing {packages[0]}", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        run("micromamba", "create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", *packages)
        (prefix / ".complete").touch()
    return prefix


def install(server: Server) -> tuple[Path, Path]:
    """The server's home and Java's."""
    if server.product == "opensearch":
        prefix = conda_environment(f"opensearch={server.version}", JAVA)
        (prefix / "libexec/opensearch/plugins").mkdir(exist_ok=True)  # needed, and not in the package
        return prefix / "libexec/opensearch", prefix / "lib/jvm"
    java = conda_environment(JAVA) / "lib/jvm"
    home = HOME / f"elasticsearch-{server.version}"
    if not (home / ".complete").exists():
        print(f"installing {home.name}", file=sys.stderr)
        artifact = f"org.elasticsearch.distribution.integ-test-zip:elasticsearch:{server.version}:zip"
        run(
            "mvn",
            "-B",
            "-q",
            "dependency:copy",
            f"-Dartifact={artifact}",
            f"-DoutputDirectory={HOME}",
            cwd=HOME,
        )
        archive = HOME / f"{home.name}.zip"
        shutil.unpack_archive(archive, HOME)
        archive.unlink()
        for program in (home / "bin").iterdir():
            program.chmod(0o755)
        (home / ".complete").touch()
    return home, java


def configure(server: Server, home: Path, folder: Path) -> None:
    config = folder / "config"
    shutil.copytree(home / "config", config)
    (folder / "logs").mkdir()
    (folder / "tmp").mkdir()
    # The stock options write logs and dumps into the installation, which the servers share.
    stock = (config / "jvm.options").read_text().splitlines()
    kept = [line for line in stock if not any(word in line for word in ("gc.log", "HeapDump", "ErrorFile"))]
    heap = "768m" if server.first_node is None else "384m"
    (config / "jvm.options").write_text("\n".join([*kept, f"-Xms{heap}", f"-Xmx{heap}", ""]))
    settings: dict[str, object] = {
        "discovery.type": "single-node",
        "network.host": "127.0.0.1",
        "http.port": server.port,
        "transport.port": server.port + 100,
        "path.data": folder / "data",
        "path.logs": folder / "logs",
        # A nearly full disk would make every index read-only.
        "cluster.routing.allocation.disk.threshold_enabled": "false",
    }
    if server.first_node is not None:
        master = server.port - server.first_node
        del settings["discovery.type"]
        settings |= {
            "cluster.name": f"odmiana-{master}",
            "node.name": f"node-{server.port}",
            "discovery.seed_hosts": f"127.0.0.1:{master + 100}",
        }
        # One master, since two could not lose either.
        settings |= (
            {"node.roles": "[data]"} if server.first_node else {"cluster.initial_master_nodes": f"node-{master}"}
        )
    if server.product == "elasticsearch":
        settings["xpack.security.enabled"] = str(server.secure).lower()
    if server.secure:
        settings |= {
            "xpack.security.http.ssl.enabled": "true",
            "xpack.security.http.ssl.key": "server.key",
            "xpack.security.http.ssl.certificate": "server.crt",
        }
    (config / f"{server.product}.yml").write_text("".join(f"{k}: {v}\n" for k, v in settings.items()))


def secure(home: Path, config: Path, environment: dict[str, str]) -> None:
    """Make a certificate authority, a certificate from it, and three users with one password."""
    certificate = ("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "30")
    authority = "-subj /CN=test-authority -keyout ca.key -out ca.crt -addext keyUsage=keyCertSign"
    leaf = (
        "-subj /CN=test-server -keyout server.key -out server.crt -CA ca.crt -CAkey ca.key "
        "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    )
    for arguments in (authority, leaf):
        run(*certificate, *arguments.split(), cwd=config)
    password = secrets.token_hex(12)
    (config / "password").touch(0o600)
    (config / "password").write_text(password)
    (config / "roles.yml").write_text(ROLES)
    for user, role in (("tester", "superuser"), ("writer", "writer"), ("reader", "reader"), ("narrow", "narrow")):
        run(home / "bin/elasticsearch-users", "useradd", user, "-p", password, "-r", role, env=environment)


def is_listening(server: Server) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.port)) == 0


def launch(name: str, server: Server, *, keep_data: bool = False) -> subprocess.Popen[bytes]:
    if is_listening(server):
        sys.exit(f"{name}: port {server.port} is in use (--port-offset moves the servers)")
    home, java = install(server)
    folder = folder_of(server)
    if not keep_data:
        shutil.rmtree(folder, ignore_errors=True)
        configure(server, home, folder)
    variable = "ES" if server.product == "elasticsearch" else "OPENSEARCH"
    environment = {
        "PATH": os.environ["PATH"],
        f"{variable}_JAVA_HOME": str(java),
        f"{variable}_PATH_CONF": str(folder / "config"),
        f"{variable}_TMPDIR": str(folder / "tmp"),
    }
    if server.secure:
        secure(home, folder / "config", environment)
    account: dict[str, Any] = {}
    if os.getuid() == 0:  # both products refuse to run as root
        nobody = pwd.getpwnam("nobody")
        account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        run("chown", "-R", "nobody", folder)
    with (folder / "console.log").open("wb") as log:
        process = subprocess.Popen(
            [home / "bin" / server.product],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            **account,
        )
    (folder / "pid").write_text(str(process.pid))
    return process


def folder_of(server: Server) -> Path:
    return HOME / "running" / str(server.port)


def credentials(server: Server) -> str:
    return "tester:" + (folder_of(server) / "config/password").read_text()


def is_ready(server: Server) -> bool:
    scheme, headers, context = "http", {}, None
    if server.secure:
        scheme = "https"
        headers = {"Authorization": "Basic " + base64.b64encode(credentials(server).encode()).decode()}
        context = ssl.create_default_context(cafile=folder_of(server) / "config/ca.crt")
    url = f"{scheme}://127.0.0.1:{server.port}/_cluster/health?wait_for_status=yellow&timeout=2s"
    handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
    try:
        urllib.request.build_opener(*handlers).open(urllib.request.Request(url, headers=headers), timeout=5)
    except OSError:
        return False
    return True


def running_pid(server: Server) -> int | None:
    """None also where the number has since gone to another program."""
    with suppress(FileNotFoundError):
        pid = (folder_of(server) / "pid").read_text()
        command = subprocess.run(["ps", "-ww", "-o", "args=", "-p", pid], capture_output=True, text=True).stdout
        if str(HOME) in command:
            return int(pid)
    return None


def start(servers: dict[str, Server], *, keep_data: bool = False) -> None:
    launched = {
        name: launch(name, server, keep_data=keep_data) for name, server in servers.items() if not running_pid(server)
    }
    deadline = time.monotonic() + START_SECONDS
    for name, server in servers.items():
        while not is_ready(server):
            if time.monotonic() > deadline or (name in launched and launched[name].poll() is not None):
                log = (folder_of(server) / "console.log").read_text()
                stop({name: servers[name] for name in launched})
                sys.exit(f"{name} did not start:\n{log[-3000:]}")
            time.sleep(0.5)
        print(f"{server.product} {server.version} is up on port {server.port}", file=sys.stderr)


def print_variables(servers: dict[str, Server]) -> None:
    variables: dict[str, str] = {}
    for server in servers.values():
        if not server.secure:
            variable = "ODMIANA_TEST_SERVERS" if server.first_node is None else "ODMIANA_TEST_CLUSTER"
            variables[variable] = f"{variables.get(variable, '')} http://127.0.0.1:{server.port}".strip()
        else:
            variables["ODMIANA_TEST_SECURE_SERVER"] = f"https://{credentials(server)}@127.0.0.1:{server.port}"
            variables["ODMIANA_TEST_CA_FILE"] = str(folder_of(server) / "config/ca.crt")
    for variable, value in variables.items():
        print(f"export {variable}={shlex.quote(value)}")


def kill(server: Server) -> None:
    if pid := running_pid(server):
        os.killpg(pid, signal.SIGKILL)
        while running_pid(server) or is_listening(server):  # the server outlasts its launcher by a moment
            time.sleep(0.1)


def stop(servers: dict[str, Server]) -> None:
    for server in servers.values():
        kill(server)  # nothing of its data is kept
        shutil.rmtree(folder_of(server), ignore_errors=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=["start", "stop"])
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(SERVERS)} (default: all)")
    parser.add_argument("--port-offset", type=int, default=0, help="added to every port")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(SERVERS):
        parser.error(f"no such server: {', '.join(sorted(unknown))}")
    os.umask(0o022)
    HOME.mkdir(parents=True, exist_ok=True)
    if HOME.stat().st_uid != os.getuid():
        sys.exit(f"{HOME} belongs to another user: set ODMIANA_SERVERS_HOME")
    servers = {
        name: SERVERS[name]._replace(port=SERVERS[name].port + arguments.port_offset)
        for name in arguments.names or SERVERS
    }
    if arguments.action == "stop":
        stop(servers)
    else:
        start(servers)
        print_variables(servers)


if __name__ == "__main__":
    main()
