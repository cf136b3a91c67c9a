import pytest

from scriptloom.platform.bad_input import MAX_REQUEST_BYTES
from scriptloom.platform.models import Project


@pytest.mark.parametrize("url", ["/?q=%00", "/?%00=1", "/sign-in/a%00b/", "/api/projects?x=%00"])
def test_nul_in_an_address_is_refused(owner_client, url):
    response = owner_client.get(url)

    assert response.status_code == 400
    assert "not text" in response.text


def test_lone_surrogate_in_a_form_is_refused(owner_client):
    body = b'--B\r\nContent-Disposition: form-data; name="name"\r\n\r\n+2AA-\r\n--B--\r\n'

    response = owner_client.generic("POST", "/", body, "multipart/form-data; boundary=B; charset=utf-7")

    assert (response.status_code, Project.objects.count()) == (400, 1)


def test_long_number_in_a_text_is_kept(owner_client):
    owner_client.post("/", {"name": "9" * 40})

    assert Project.objects.latest("pk").name == "9" * 40


def test_huge_id_is_not_found(owner_client):
    assert owner_client.get(f"/projects/{2**63}/").status_code == 404


def test_real_fault_is_not_put_down_to_a_long_number_in_the_request(owner_client, monkeypatch):
    def broken(*arguments, **options):
        raise ValueError("a real fault")

    monkeypatch.setattr("scriptloom.dashboard.views.projects.create_project", broken)

    with pytest.raises(ValueError, match="a real fault"):
        owner_client.post("/", {"name": "Study 1234567890"})


def test_body_past_the_limit_is_refused_unread(client):
    # The test client fails if more is read than was sent.
    response = client.post("/sign-in/", {"a": "b"}, CONTENT_LENGTH=str(MAX_REQUEST_BYTES + 1))

    assert response.status_code == 413
    assert "50 MB" in response.text
