"""The repository's fixtures, which Hadoop, Spark and other real programs wrote."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FILES = ROOT / "writable-io/tests/fixtures"
APPLICATIONS = ROOT / "tests/fixtures/applications"
TABLES = ROOT / "writable-arrow/tests/fixtures"
JAR = ROOT / "writable-java/tests/fixtures/java.jar"

ORDERS = TABLES / "hive-orders"
ORDER_COLUMNS = (
    "id bigint, name string, zip string, price decimal(10,2), ts timestamp, ok boolean, "
    "tags array<string>, attrs map<string,int>, addr struct<city:string,n:int>, blob binary"
)


def command(*arguments):
    """Runs the `writable` command, and returns what it prints."""
    program = os.environ.get("WRITABLE", ROOT / "target/debug/writable")
    return subprocess.run([program, *arguments], check=True, stdout=subprocess.PIPE).stdout
