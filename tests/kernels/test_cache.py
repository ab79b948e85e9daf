import os
import subprocess
import sys


def test_a_kernel_sees_a_change_to_one_that_it_calls_in_another_file(tmp_path):
    head = "from trifree.jit import kernel\n"
    outer = "from inner import value\n@kernel('i8()')\ndef outer(): return value()\nprint(outer())"
    (tmp_path / "outer.py").write_text(head + outer)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for number in (1, 22):
        (tmp_path / "inner.py").write_text(f"{head}@kernel()\ndef value(): return {number}")
        printed = subprocess.check_output([sys.executable, tmp_path / "outer.py"], env=environment)
        assert int(printed) == number
    assert list((tmp_path / "cache").rglob("*.nbi"))
