import pytest

from tests.report.records import AWKWARD, record, save, study
from trifree.report.write import write_report


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    """A report with every section, and with awkward text wherever a user can put it."""
    awkward = [
        record(name, AWKWARD[0], exact=False, message=name, command=name) for name in AWKWARD
    ]
    failure = record(AWKWARD[0], "other", None, exact=False, status="error", message=AWKWARD[1])
    folder = save(tmp_path_factory.mktemp("report"), [*study(3, 12, 2), *awkward, failure])
    write_report([folder])
    return folder
