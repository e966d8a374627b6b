import numpy as np

from tests.support import binormal_rows, to_json

NAMES = ["Hôpitaux Universitaires de Genève, neurosurgery", "x" * 60, None]
WIDTH = 375


def test_nothing_is_clipped_and_names_keep_their_room(page, server, tmp_path):
    labels, scores = binormal_rows(120)
    body = {"labels": labels, "scores": scores, "groups": {"site": np.array(NAMES * 40)}}
    headers = {"content-type": "application/json", "accept": "text/html"}
    saved = tmp_path / "report.html"
    saved.write_bytes(
        server.client.post("/v1/report", content=to_json(body), headers=headers).content
    )
    page.set_viewport_size({"width": WIDTH, "height": 700})
    page.goto(saved.as_uri())
    overflowing = """all => all.filter(one => one.getBoundingClientRect().right > innerWidth
        || one.scrollWidth > one.clientWidth + 1).map(one => one.textContent)"""
    assert page.locator("p, li, img, table, th, td").evaluate_all(overflowing) == []
    names = page.locator("tbody th.name").all()
    assert len(names) == len(NAMES)
    assert all(name.bounding_box()["width"] > 0.8 * WIDTH for name in names)
