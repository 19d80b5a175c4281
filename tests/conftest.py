from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings

from msanalysis.solver import paths

# The page's tests need Playwright and Selenium, which CI always has.
collect_ignore_glob = [] if find_spec("playwright") else ["web/browsing.py", "web/test_page*.py"]
collect_ignore_glob += [] if find_spec("selenium") else ["web/test_firefox.py"]

pytest.register_assert_rewrite("support")

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=3000)
settings.load_profile("quick")


@pytest.fixture(params=["exact", "compiled"])
def path(request):
    """Runs a test on each of the solver's paths."""
    with paths.forced(request.param):
        yield request.param


@pytest.fixture(scope="session")
def warm_cache():
    """Commands that are run from here on find the kernels compiled."""
    paths.compile_all()
