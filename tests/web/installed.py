"""Run outside the checkout: the installed wheel must carry the page and the puzzles."""

import httpx
from serving import served

if __name__ == "__main__":
    with served() as address, httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
        assert "main.js" in client.get("/").text and client.get("/static/main.js").status_code == 200
        text = next(p["text"] for p in client.get("/api/puzzles").json() if p["name"].startswith("pencil/"))
        position = client.post("/api/read", json={"text": text}).json()["position"]
        assert client.post("/api/analyze", json={"position": position}).json()["layouts"] == "1"
    print("the installed page works")
