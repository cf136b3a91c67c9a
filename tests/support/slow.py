"""`--slow`: the long walks through the whole site, which CI runs and `make test` leaves out."""


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="Run the tests that are marked slow too.")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
