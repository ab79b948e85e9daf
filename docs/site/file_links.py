"""Makes the links that lead to the repository's files on GitHub lead to them on the site too.

MyST checks the links between pages, with their anchors. Of the others, a source file or a folder
gets a page that shows the code, and any other file is copied. A missing one is a warning.
"""

import html
import re
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

from docutils import nodes
from sphinx import addnodes
from sphinx.util import logging
from sphinx.util.osutil import relative_uri

LANGUAGES = {".py": "python", ".toml": "toml", ".json": "json", ".yml": "yaml"}
LANGUAGES |= dict.fromkeys(["", ".txt", ".cff", ".md"], "text")

logger = logging.getLogger(__name__)
shown: set[Path] = set()
copied: set[Path] = set()


def find(app, node, target):
    """The file that a link on the current page names, from the root, or None with a warning."""
    path = (app.env.doc2path(app.env.docname).parent / unquote(target)).resolve()
    if target and path.exists() and path.is_relative_to(app.srcdir):
        return path.relative_to(app.srcdir)
    logger.warning("broken link: %s", target, location=node)
    return None


def page_of(path):
    # A web server may hide a folder whose name starts with a dot.
    return "source/" + re.sub(r"(^|/)\.", r"\1dot-", path.as_posix())


def is_file_link(node):
    if isinstance(node, addnodes.pending_xref):
        is_page = node["refdomain"] == "doc" or node["reftarget"].startswith("#")
        return node["reftype"] == "myst" and not is_page and "refid" not in node
    return isinstance(node, addnodes.download_reference)


def redirect_links(app, doctree):
    for node in list(doctree.findall(is_file_link)):
        link = nodes.reference("", "", *node[0].children, refuri="")
        if path := find(app, node, node["reftarget"]):
            is_source = path.suffix in LANGUAGES
            (shown if is_source else copied).add(path)
            address = f"{page_of(path)}.html" if is_source else path.as_posix()
            link["refuri"] = relative_uri(f"{app.env.docname}.html", address)
        node.replace_self(link)
    for node in doctree.findall(nodes.raw):  # such as <img src="…" width="…">
        for target in re.findall(r'\b(?:src|srcset|href)="([^"#]+)', node.astext()):
            if not urlsplit(target).scheme and (path := find(app, node, target)):
                copied.add(path)


def source_pages(app):
    for path in sorted(shown):
        place = app.srcdir / path
        body = f"<h1>{html.escape(path.as_posix())}</h1>"
        for file in sorted(place.iterdir()) if place.is_dir() else [place]:
            if file.is_file() and file.suffix in LANGUAGES:
                if file != place:
                    body += f"<h2>{html.escape(file.name)}</h2>"
                code = file.read_text(encoding="utf-8")
                body += app.builder.highlighter.highlight_block(code, LANGUAGES[file.suffix])
        yield page_of(path), {"title": path.name, "body": body}, "page.html"


def copy_files(app, error):
    for path in copied:
        files = [app.srcdir / path]
        if path.name == "index.html":  # a report's own page, which links to what lies beside it
            for pattern in ("README.md", "tables/*", "figures/*"):
                files += files[0].parent.glob(pattern)
        for file in files:
            copy = app.outdir / file.relative_to(app.srcdir)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def setup(app):
    app.connect("doctree-read", redirect_links, priority=100)  # before Sphinx collects downloads
    app.connect("html-collect-pages", source_pages)
    app.connect("build-finished", copy_files)
