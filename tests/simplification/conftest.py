import pytest

from tests.support.documents import make_document, make_reviewer


@pytest.fixture
def document(project):
    return make_document(project)


@pytest.fixture
def reviewer(project):
    return make_reviewer(project)
