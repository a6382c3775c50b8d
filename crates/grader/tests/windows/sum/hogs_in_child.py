import subprocess
import sys

subprocess.run(
    [sys.executable, "-c", "import time; x = b'x' * (300 << 20); time.sleep(2)"],
    check=True,
)
print(5, "č")
