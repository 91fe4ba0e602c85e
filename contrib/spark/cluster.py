"""A standalone Spark master and two workers on loopback, for the tests. Linux only."""

import atexit
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import pyspark

T = TypeVar("T")

SPARK_HOME = Path(pyspark.__file__).parent
LOOPBACK = "127.0.0.1"
DEFAULTS = f"""
spark.driver.host {LOOPBACK}
spark.master.rest.enabled false
spark.ui.enabled false
spark.ui.showConsoleProgress false
spark.executor.memory 512m
spark.task.maxFailures 2
spark.sql.shuffle.partitions 2
spark.sql.execution.arrow.maxRecordsPerBatch 500
"""


def wait_for(what: str, find: Callable[[], T | None], seconds: float = 300) -> T:
    deadline = time.monotonic() + seconds
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.1)
    return found


def parent(pid: int) -> int:
    return int(_stat(pid)[1])


def _stat(pid: int) -> list[str]:
    """Return the state, parent, group and session of a process."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:4]


@dataclass
class Cluster:
    folder: Path
    url: str = ""
    daemons: dict[str, subprocess.Popen[bytes]] = field(default_factory=dict)

    def start(self, name: str, kind: str, *arguments: str) -> None:
        command = [str(SPARK_HOME / "bin/spark-class"), f"org.apache.spark.deploy.{kind}"]
        command += ["--host", LOOPBACK, "--port", "0", "--webui-port", "0", *arguments]
        with open(self.folder / f"{name}.log", "wb") as log:
            # A session of its own tells its descendants from every other process.
            self.daemons[name] = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)

    def logged(self, name: str, pattern: str) -> re.Match[str]:
        def search() -> re.Match[str] | None:
            log = (self.folder / f"{name}.log").read_text()
            if self.daemons[name].poll() is not None:
                raise RuntimeError(f"the {name} ended:\n{log}")
            return re.search(pattern, log)

        return wait_for(f"the {name} to log {pattern!r}", search)

    def executor_above(self, pid: int) -> int:
        while parent(pid) not in [daemon.pid for daemon in self.daemons.values()]:
            pid = parent(pid)
        return pid

    def processes(self) -> list[int]:
        sessions = [daemon.pid for daemon in self.daemons.values()]
        found = []
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
            with suppress(FileNotFoundError, ProcessLookupError):
                state, _, _, session = _stat(pid)
                if int(session) in sessions and state != "Z":
                    found.append(pid)
        return found

    def stop(self) -> None:
        """Stop the daemons, and fail if anything that they started outlives them."""
        for daemon in self.daemons.values():
            daemon.terminate()
        try:
            wait_for("the cluster's processes to end", lambda: not self.processes(), seconds=60)
        finally:
            for pid in self.processes():
                os.kill(pid, signal.SIGKILL)
            for daemon in self.daemons.values():
                daemon.wait()


@contextmanager
def standalone(folder: Path) -> Iterator[Cluster]:
    (folder / "spark-defaults.conf").write_text(DEFAULTS)
    os.environ.update(
        SPARK_HOME=str(SPARK_HOME),
        SPARK_CONF_DIR=str(folder),
        SPARK_LOCAL_DIRS=str(folder),
        SPARK_LOCAL_IP=LOOPBACK,
        SPARK_LOCAL_HOSTNAME=LOOPBACK,
        SPARK_MASTER_OPTS="-Dspark.master.rest.enabled=false",
        PYSPARK_PYTHON=sys.executable,
        JAVA_TOOL_OPTIONS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",  # these JVMs are short-lived
    )
    cluster = Cluster(folder)
    # An interrupted unittest runs no clean-ups, and the signal does not reach the daemons.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    atexit.register(cluster.stop)
    try:
        cluster.start("master", "master.Master")
        cluster.url = cluster.logged("master", r"Starting Spark master at (spark://\S+)\n")[1]
        workers = ["worker1", "worker2"]
        for name in workers:
            cluster.start(name, "worker.Worker", "-c", "1", "-m", "1g", "-d", str(folder / name), cluster.url)
        for name in workers:
            cluster.logged(name, "Successfully registered with master")
        yield cluster
    finally:
        atexit.unregister(cluster.stop)
        cluster.stop()
