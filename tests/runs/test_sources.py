from trifree.plugins.sources import local_sources


def test_a_library_of_another_environment_is_no_part_of_a_plugins_source(tmp_path, monkeypatch):
    libraries = tmp_path / "other" / "site-packages"
    libraries.mkdir(parents=True)
    (libraries / "their_library.py").touch()
    (tmp_path / "my_helper.py").touch()
    (tmp_path / "my_solver.py").write_text("import json, my_helper, their_library")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(libraries)
    assert set(local_sources(["my_solver"])) == {"my_solver", "my_helper"}
