"""The usual homes of a Streamlit app, each imitated on loopback as its documents describe it."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from sampling_lab.launcher import for_jupyter
from sampling_lab.sharing.links import qr_code
from tests.browser.hall import Hall
from tests.browser.harness import CLASS_HOST, ONE_WORKER, ROOT, download, free_port, wait_for_port
from tests.browser.proxy import NGINX, nginx

pytestmark = pytest.mark.skipif(not NGINX, reason="needs nginx")
SOCKETS = """proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade;
    proxy_set_header Connection $http_connection;"""
SAME_HOST = "proxy_set_header Host $http_host;"
CLOUD_FLAGS = [
    "--client.showErrorDetails=false",
    "--runner.fastReruns=true",
    "--server.runOnSave=true",
    "--server.enableXsrfProtection=true",
    "--server.headless=true",
    "--server.scriptHealthCheckEnabled=true",
]
"""Community Cloud also turns on Streamlit's usage statistics, which no test may send."""
OUTER_PAGE = """<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">
<iframe style="border: 0; width: 100vw; height: 99vh"></iframe><script>
document.querySelector("iframe").src = `${INNER}${location.pathname}${location.search}`;
onmessage = ({ data }) =>
  data.type === "SET_QUERY_PARAM" && history.replaceState(null, "", data.queryParams || "?");
</script>"""


def fork_in(folder):
    """What the Dockerfile copies, from a fork that has a course."""
    (course := folder / "course").mkdir()
    (course / "week.lecture.txt").write_text("# From the fork\n/gibbs")
    (course / "notes-π.docx").touch()
    for name in re.findall(r"(?m)^!(.*)", (ROOT / ".dockerignore").read_text()):
        if name != "course":
            (folder / name).parent.mkdir(exist_ok=True)
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    return folder


@contextmanager
def running(command, port, folder, **env):
    with (folder / "output").open("w") as output:
        env = os.environ | ONE_WORKER | env
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=output)
    try:
        wait_for_port(port, process)
        yield
    finally:
        process.kill()
        process.wait()


def site(port, *locations):
    return f"server {{ listen 127.0.0.1:{port}; {' '.join(locations)} }}"


def passed(path, port, *settings):
    """With `path` taken off the front."""
    return f"location {path} {{ proxy_pass http://127.0.0.1:{port}/; {' '.join(settings)} }}"


def outer_page(folder, name, inner):
    (folder / name).write_text(OUTER_PAGE.replace("${INNER}", inner))
    return f"location / {{ root {folder}; default_type text/html; try_files /{name} =404; }}"


def shared_link(place):
    place.get_by_role("button", name="Share").click()
    link = place.get_by_label("Link to these").input_value()
    expect(place.get_by_alt_text("QR code of the link")).to_have_attribute("src", qr_code(link))
    return link


@pytest.fixture(scope="module")
def cloud(tmp_path_factory):
    """The addresses of Community Cloud, and of three other sites in front of the same process."""
    folder = fork_in(tmp_path_factory.mktemp("cloud"))
    app, port, lms, rewriting, forwarding = (free_port() for _ in range(5))
    url = f"http://{CLASS_HOST}:{port}"
    no_sockets = f"location /~/+/lab/room/ {{ proxy_pass http://127.0.0.1:{app}/lab/room/; }}"
    inner = passed("/~/+/", app, SOCKETS, SAME_HOST)
    forwarded = "proxy_set_header X-Forwarded-Host $http_host;"
    sites = [
        site(port, outer_page(folder, "cloud.html", "/~/+"), inner, no_sockets),
        site(lms, outer_page(folder, "lms.html", f"{url}/~/+")),
        site(rewriting, passed("/lab/", app, SOCKETS)),
        site(forwarding, passed("/", app, SOCKETS, forwarded)),
    ]
    command = [sys.executable, "-m", "streamlit", "run", "app.py", f"--server.port={app}"]
    with running(command + CLOUD_FLAGS, app, folder), nginx("\n".join(sites), port, folder):
        yield {"url": url, "app": app, "lms": lms, "rewriting": rewriting, "forwarding": forwarding}


def test_community_cloud_serves_the_forks_course_and_links_that_work(cloud, tab):
    with urlopen(f"http://127.0.0.1:{cloud['app']}/_stcore/script-health-check") as reply:
        assert reply.read() == b"ok"
    page, frame = tab.page, tab.page.frame_locator("iframe")
    page.goto(f"{cloud['url']}/Rejection/?seed=5")
    frame.get_by_role("slider", name="Step").fill("200")
    expect(page).to_have_url(re.compile("seed=5.*step=200"))
    link = shared_link(frame)
    assert link.startswith(f"{cloud['url']}/rejection?")
    page.goto(link)
    expect(frame.locator("[data-player]")).to_have_attribute("data-step", "200")
    page.goto(f"{cloud['url']}/present")
    expect(frame.locator("[data-player]").get_by_role("heading")).to_have_text("From the fork")


def test_a_room_works_where_our_websockets_are_blocked(cloud, new_tab):
    hall = Hall(new_tab, f"{cloud['url']}/~/+", phones=2)
    expect(hall.page.get_by_alt_text("QR code of this room")).to_have_attribute(
        "src", qr_code(f"{hall.url}/join?room={hall.code}")
    )
    for phone, choice in [(0, 2), (0, 0), (1, 1)]:
        hall.vote(phone, choice)
    hall.page.reload()
    expect(hall.page.locator("[data-room]")).to_contain_text("2 of 2 voted")
    assert hall.counts() == [1, 1, 0]
    hall.page.once("dialog", lambda dialog: dialog.accept())
    hall.page.get_by_role("button", name="Close the room").click()
    expect(hall.phones[0].page.get_by_text("The room has closed")).to_be_visible()
    assert not hall.heard
    hall.leave()


def test_a_frame_that_is_denied_storage_offers_a_tab_of_its_own(cloud, tab):
    tab.context.add_init_script("""if (top !== self)
        indexedDB.open = () => { throw new DOMException("Denied", "SecurityError"); }""")
    tab.page.goto(f"http://127.0.0.1:{cloud['lms']}/flashcards")
    with tab.context.expect_page() as opened:
        tab.page.frame_locator("iframe").get_by_role("link", name="a tab of its own").click()
    expect(opened.value.get_by_text("Due today")).to_be_visible()
    expect(opened.value.get_by_text("not being saved")).to_have_count(0)


def test_behind_a_proxy_that_rewrites_host_the_page_works_or_says_what_to_set(cloud, tab):
    tab.open_scene(f"http://{CLASS_HOST}:{cloud['forwarding']}/gibbs")
    url = f"http://{CLASS_HOST}:{cloud['rewriting']}/lab/"
    tab.page.goto(f"{url}gibbs")
    expect(tab.page.get_by_text(f"--public-url {url}", exact=True)).to_be_visible()
    tab.page.close()
    tab.faults[:] = [fault for fault in tab.faults if not re.search("WebSocket|Client Err", fault)]


def test_the_dockerfiles_command_on_a_small_host(tmp_path, tab):
    """As on Render: its own PORT, and 512 MB. Its proxy rewrites Host, and its log is cp1252."""
    steps = (ROOT / "Dockerfile").read_text()
    _, *arguments = json.loads(re.search(r"(?m)^CMD (.*)", steps)[1])
    # A test listens on loopback only.
    arguments[arguments.index("0.0.0.0")] = "127.0.0.1"
    env = dict(re.findall(r"(\w+)=(\S+)", " ".join(re.findall(r"(?m)^ENV (.*)", steps))))
    app, port = free_port(), free_port()
    url = f"http://{CLASS_HOST}:{port}/"
    env |= {"PORT": str(app), "PYTHONIOENCODING": "cp1252"}
    env |= {"SAMPLING_LAB_MEMORY": "512", "SAMPLING_LAB_PUBLIC_URL": url}
    with (
        running([sys.executable, *arguments], app, fork_in(tmp_path), **env),
        nginx(site(port, passed("/", app, SOCKETS)), port, tmp_path),
    ):
        tab.open_scene(f"{url}present")
        expect(tab.player.get_by_role("heading")).to_have_text("From the fork")
        tab.open_scene(f"http://127.0.0.1:{app}/gibbs")
        assert shared_link(tab.page).startswith(f"{url}gibbs?")
        tab.page.close()
        with pytest.raises(InvalidStatus, match="403"):
            connect(f"ws://127.0.0.1:{port}/_stcore/stream", origin="http://other.test", proxy=None)
    output = (tmp_path / "output").read_text("cp1252")
    assert r"notes-\u03c0.docx" in output and "only 512 MB" in output


def test_jupyterhub_gives_links_that_open_each_students_own_copy(tmp_path, tab):
    app, port = free_port(), free_port()
    command = [part.format(port=app) for part in for_jupyter()["command"]]
    proxy = site(port, passed("/user/ada/sampling-lab/", app, SOCKETS, SAME_HOST))
    env = {"JUPYTERHUB_SERVICE_PREFIX": "/user/ada/", "PYTHONPATH": str(ROOT)}
    with running(command, app, tmp_path, **env), nginx(proxy, port, tmp_path):
        hub = f"http://{CLASS_HOST}:{port}"
        tab.open_scene(f"{hub}/user/ada/sampling-lab/importance")
        assert shared_link(tab.page).startswith(f"{hub}/hub/user-redirect/sampling-lab/importance?")
        assert download(tab.page, "Samples (CSV)").count(b"\n") > 100
        tab.page.close()
