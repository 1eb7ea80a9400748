import asyncio
import json
import socket
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest
from starlette.responses import Response
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import inkrec
from inkrec.result_json import as_json
from inkrec_demo.server import limits, schemas
from inkrec_demo.server.guards import Guards


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        yield client


def test_recognize_answers_as_the_library_does(client, ink):
    answer = client.post("/recognize", json={"strokes": ink.strokes, "format": "typst"}).json()
    assert answer == as_json(inkrec.recognize(ink.strokes)) | {"text": ink.text, "export": "7 + 4"}
    assert schemas.Recognized.model_validate(answer).model_dump(exclude_unset=True, by_alias=True) == answer


def test_the_query_may_name_the_domain_and_format(client, ink):
    answer = client.post("/recognize?domain=text&format=text", json={"strokes": ink.strokes}).json()
    assert answer["export"] == inkrec.recognize(ink.strokes, "text").text


def test_mathpix_request(client, ink):
    axes = {name: [[point[axis] for point in stroke] for stroke in ink.strokes] for axis, name in enumerate("xy")}
    answer = client.post("/v3/strokes", json={"strokes": {"strokes": axes}, "formats": ["text"]}).json()
    assert (answer["text"], answer["latex_styled"]) == (r"\( 7+4 \)", "7+4")
    assert 0 < answer["confidence"] <= 1


def test_the_documented_examples_work(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/recognize", "/v3/strokes"}
    for path, methods in paths.items():
        (example,) = methods["post"]["requestBody"]["content"]["application/json"]["schema"]["examples"]
        assert "1+1" in client.post(path, json=example).json()["text"]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/recognize", b"", "cut off or damaged"),
        ("/recognize", b"[]", "JSON object"),
        ("/recognize", b"{}", "no list of strokes"),
        ("/recognize", b'{"strokes": [[[1, NaN]]]}', "not a number"),
        ("/recognize", b'{"strokes": [], "domain": ["math"]}', "unknown domain"),
        ("/recognize", b'{"strokes": [], "format": "sympy"}', "choose from latex"),
        ("/recognize", json.dumps({"strokes": [[[0, 0]]] * (limits.MAX_STROKES + 1)}), "limit of 2,000 strokes"),
        ("/recognize", b"[" * 100_000, "nesting"),
        ("/v3/strokes", b'{"strokes": {"strokes": {"x": [[1, 2]], "y": [[1]]}}}', "2 values for x and 1 for y"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_requests(client, path, body, cause):
    response = client.post(path, content=body)
    assert response.status_code == 422 and cause in response.json()["error"]


def test_a_large_request_is_refused_whether_or_not_it_tells_its_size(client):
    body = b" " * (limits.MAX_BYTES + 1)
    assert [client.post("/recognize", content=sent).status_code for sent in (body, iter([body]))] == [413, 413]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
        {"Host": "elsewhere.test"},
        {"Host": "elsewhere.test", "Origin": "http://elsewhere.test"},
        {"Host": "localhost.elsewhere.test"},
        {"Host": "elsewhere.test@localhost"},
        {"Host": "["},
    ],
)
def test_foreign_requests_are_refused(client, headers):
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/recognize", json={"strokes": []}, headers=headers).status_code == 403


def test_a_foreign_page_gets_no_websocket(server):
    with pytest.raises(InvalidStatus, match="403"):
        connect(server.live, origin="http://elsewhere.test", proxy=None)


def test_loopback_needs_no_token_and_only_the_pad_is_served(client, server):
    assert server.token is None and "http://127.0.0.1:" in server.greeting
    assert client.get("/", headers={"Host": f"localhost:{server.port}"}).status_code == 200
    assert client.get("/web/%2e%2e/server/app.py").status_code == 404


def test_any_other_host_needs_the_token(open_server):
    token = open_server.token
    assert len(token) >= 22 and "█" in open_server.greeting
    with httpx.Client(base_url=open_server.url, trust_env=False, timeout=60) as client:
        for path in ("/", "/docs", "/openapi.json", "/web/pad.js", "/?token=wrong", "/?token=é"):
            assert client.get(path).status_code == 401
        assert client.post("/recognize", json={"strokes": []}).status_code == 401
        for headers in ({"Authorization": f"Bearer {token}"}, {"app_key": token}):
            assert client.post("/recognize", json={"strokes": []}, headers=headers).status_code == 200
        assert client.get(f"/?token={token}", headers={"Host": "elsewhere.test"}).status_code == 403
    with pytest.raises(InvalidStatus, match="403"):
        connect(open_server.live, proxy=None)


def test_the_rate_is_limited_for_each_address(monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS_PER_SECOND", 0.01)
    guarded = Guards(Response(), "127.0.0.1", None)

    def get(client):
        transport = httpx.ASGITransport(guarded, client=(client, 1))
        return asyncio.run(httpx.AsyncClient(transport=transport).get("http://127.0.0.1/"))

    first, second, other = get("hasty"), get("hasty"), get("other")
    assert (first.status_code, second.status_code, other.status_code) == (200, 429, 200)
    assert int(second.headers["Retry-After"]) > 0


def test_connections_are_limited(open_server):
    with ExitStack() as stack:
        *_, last = (
            stack.enter_context(socket.create_connection(("127.0.0.1", open_server.port), 20))
            for _ in range(limits.CONNECTIONS_PER_ADDRESS + 1)
        )
        assert last.recv(100).startswith(b"HTTP/1.1 429")


def test_a_port_in_use_and_a_bad_option_get_one_line(server):
    for options, cause in ((["--port", str(server.port)], "cannot listen"), (["--domain", "poetry"], "unknown domain")):
        command = [sys.executable, "-m", "inkrec", "serve", "--port", "0", "--workers", "2", *options]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
        assert done.returncode == 1 and done.stderr.count("\n") == 1 and cause in done.stderr


def test_serving_needs_neither_pygame_nor_sympy():
    check = "import sys, inkrec_demo.server.launch; assert not {'pygame', 'sympy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
