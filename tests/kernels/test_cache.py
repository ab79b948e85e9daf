import os
import subprocess
import sys

from tests.support import cli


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


def test_nothing_is_left_to_compile_after_the_command():
    assert cli("compile").returncode == 0
    every_module = """
import pkgutil, trifree, trifree.instances, trifree.solvers, trifree.jit
for package in (trifree, trifree.instances, trifree.solvers):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        __import__(module.name)
print(trifree.jit.COMPILATIONS.happened)
"""
    assert subprocess.check_output([sys.executable, "-c", every_module], text=True) == "False\n"
