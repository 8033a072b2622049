"""Reads an exported site as a crawler would."""
import os
import posixpath
import re
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

ATOM = {"": "http://www.w3.org/2005/Atom"}
VOID = {"br", "input", "link", "meta"}


class Page(HTMLParser):
    """Fails on an element that is not closed in order, and on an id that is used twice."""

    def __init__(self, path):
        super().__init__()
        self.ids, self.tags, self.attributes = set(), set(), set()
        self.links, self.loads, self.pieces, self.open = [], [], [], []
        self.scripts = []  # the source of each, or None
        self.labels = []  # each link's text and target
        self.rows = []  # the texts of each table row's cells
        self.starts = []
        self.feed(path.read_text())
        assert self.open == [], path
        self.text = "".join(self.pieces)
        self.words = " ".join(self.text.split())

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags.add(tag)
        self.attributes.update(attrs)
        if tag not in VOID:
            self.open.append(tag)
            self.starts.append(len(self.pieces))
        if tag == "script":
            self.scripts.append(attrs.get("src"))
        if tag == "tr":
            self.rows.append([])
        if "id" in attrs:
            assert attrs["id"] not in self.ids
            self.ids.add(attrs["id"])
        targets = [attrs[name] for name in ("href", "src", "action") if name in attrs]
        (self.links if tag == "a" else self.loads).extend(targets)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag
        start = self.starts.pop()
        if tag == "a":
            self.labels.append(("".join(self.pieces[start:]), self.links[-1]))
        if tag in ("td", "th"):
            self.rows[-1].append("".join(self.pieces[start:]))

    def handle_data(self, data):
        self.pieces.append(data)


def files(site):
    """Contents by path, without the hidden files."""
    return {str(path.relative_to(site)): path.read_bytes() for path in site.rglob("*")
            if path.is_file() and not path.name.startswith(".")}


def feed_entries(path):
    return ElementTree.parse(path).findall("entry", ATOM)


def resolve(source, link):
    """The file and anchor that a link within the site leads to; None for any other link."""
    parts = urlsplit(link)
    if parts.scheme:
        assert parts.scheme in ("http", "https") or link == "data:,", link
        return None
    assert link and not link.startswith("/"), (source, link)
    path = posixpath.normpath(posixpath.join(posixpath.dirname(source), unquote(parts.path)))
    return path if parts.path else source, parts.fragment


def crawl(site):
    """Follows every link from the front page, and returns the pages and all files reached."""
    pages, reached, waiting, anchors = {}, set(), ["index.html"], set()
    while waiting:
        name = waiting.pop()
        if name in reached:
            continue
        reached.add(name)
        assert (site / name).is_file(), name
        links = []
        if name.endswith(".html"):
            page = pages[name] = Page(site / name)
            assert not [link for link in page.loads if "//" in link]
            links = page.links + page.loads
        elif name.endswith(".xml"):
            links = [link.get("href")
                     for link in ElementTree.parse(site / name).iterfind(".//link", ATOM)]
        elif re.fullmatch(r"search/\d+-\d+\.js", name):
            links = re.findall(r'"search/(.*?)"', (site / name).read_text())
        for path, anchor in filter(None, (resolve(name, link) for link in set(links))):
            waiting.append(path)
            anchors.add((path, anchor))
    assert [each for each in anchors if each[1] and each[1] not in pages[each[0]].ids] == []
    return pages, reached


def unreached(site):
    """The files that no link leads to, without the pages that only forward old links."""
    names = set(files(site)) - crawl(site)[1]
    forwards = {name for name in names if name.endswith(".html") and target(site, name) != name}
    return names - forwards - {name.replace(".html", ".xml") for name in forwards}


def target(site, name):
    """The page that a browser ends on."""
    found = re.search(r'http-equiv="refresh" content="0;url=([^"]+)', (site / name).read_text())
    return target(site, resolve(name, found[1])[0]) if found else name


class Watcher:
    """Tells which files were replaced, added or removed since it last looked."""

    def __init__(self, site):
        self.site, self.seen = site, {}

    def changes(self):
        before, self.seen = self.seen, {}
        for path in self.site.rglob("*"):
            if path.is_file():
                status = os.stat(path)
                self.seen[str(path.relative_to(self.site))] = status.st_ino, status.st_mtime_ns
        return {name for name, _ in before.items() ^ self.seen.items()}
