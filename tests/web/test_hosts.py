"""The Host check, and the address that Share gives out."""

import pytest

from tests.store.helpers import create_client

FORWARDED = {"X-Forwarded-For": "127.0.0.1"}


@pytest.mark.parametrize(
    ("options", "host", "headers", "expected_status"),
    [
        ({}, "rebound.example:8000", {}, 403),
        ({}, "rebound.example:8000", FORWARDED, 403),  # a page can set this header, but not Host
        ({}, "REBOUND.example.:8000", {}, 403),
        ({}, "localhost.rebound.example:8000", {}, 403),
        ({}, "127.0.0.1.rebound.example:8000", {}, 403),
        ({}, "rebound.example", {}, 403),
        ({}, "[:bad", {}, 403),
        ({"public_url": "https://school.example"}, "rebound.example:8000", {}, 403),
        ({}, "localhost:8000", {}, 200),
        ({}, "127.0.0.1:8000", {}, 200),
        ({}, "[::1]:8000", {}, 200),
        ({}, "school.example", FORWARDED, 200),
        ({}, "school.example:8080", {}, 200),
        ({"public_url": "https://School.example"}, "school.example", {}, 200),
        ({"public_url": "https://school.example"}, "upstream", {}, 200),
        ({"host": "0.0.0.0"}, "lectern.school.example:8000", {}, 200),
    ],
)
def test_a_loopback_server_refuses_only_rebound_names(tmp_path, options, host, headers, expected_status):
    with create_client(f"sqlite:///{tmp_path / 'store.sqlite3'}", **options) as client:
        response = client.get("http://127.0.0.1:8000/api/v1/datasets/and", headers={"Host": host, **headers})
    assert response.status_code == expected_status
    assert expected_status == 200 or "CHALKTRACE_PUBLIC_URL" in response.text


def test_without_a_public_url_the_qr_code_holds_the_address_in_use(tmp_path):
    with create_client(f"sqlite:///{tmp_path / 'store.sqlite3'}", host="0.0.0.0", public_url="") as client:
        text = client.get("/share?link=/explore/svm", headers={"Host": "lectern.example:8080"}).text
    assert "http://lectern.example:8080/explore/svm" in text and 'class="segno"' in text
