import os
import shutil
import socket
from contextlib import contextmanager

import duckdb
import pytest

import corrsql
from tests.shops import random_shop

PORT = "spark.connect.grpc.binding.port"


@contextmanager
def session(master, warehouse, more):
    pyspark = pytest.importorskip("pyspark", reason="Spark's tests need the extra `spark`")
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Spark's tests need Java 17")
    # Short statements never repay the optimising compiler.
    java = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m"
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "2g",
        "spark.driver.extraJavaOptions": java,
        "spark.executor.extraJavaOptions": java,
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.locality.wait": "0",
        "spark.sql.warehouse.dir": str(warehouse),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        # A local cluster's workers keep their files under the home.
        home = warehouse / "home"
        home.mkdir()
        for part in ("bin", "jars"):
            (home / part).symlink_to(f"{pyspark.__path__[0]}/{part}")
        patch.setenv("SPARK_HOME", str(home))
        builder = pyspark.sql.SparkSession.builder.master(master)
        with builder.config(map=settings | more).getOrCreate() as spark:
            yield spark


@pytest.fixture(scope="module")
def spark(request, tmp_path_factory):
    """A session on the module's MASTER, with the shop as the table `sales`.

    If the module sets CONNECT, it is a client of that session's Connect server.
    """
    folder = tmp_path_factory.mktemp("warehouse")
    more = _connect_server() if getattr(request.module, "CONNECT", False) else {}
    with session(getattr(request.module, "MASTER", "local[2]"), folder, more) as opened:
        shop = random_shop(1)
        rows = duckdb.from_df(shop).to_arrow_table()
        opened.createDataFrame(rows).write.saveAsTable("sales")
        if not more:
            yield opened
            return
        with pytest.MonkeyPatch.context() as patch:
            # PySpark would set this for good.
            patch.setenv("SPARK_CONNECT_MODE_ENABLED", "1")
            remote = type(opened).builder.remote(f"sc://127.0.0.1:{more[PORT]}").create()
            yield remote
            remote.stop()


def _connect_server():
    pytest.importorskip("grpc", reason="Spark Connect's tests need the extra `spark`")
    with socket.create_server(("127.0.0.1", 0)) as free:
        return {
            "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
            "spark.connect.grpc.binding.address": "127.0.0.1",
            PORT: str(free.getsockname()[1]),
        }


@pytest.fixture
def on_spark(spark):
    with corrsql.connect(spark) as opened:
        yield opened


@pytest.fixture
def on_duckdb(db, connection):
    connection.from_df(random_shop(1)).create("sales")
    return db
