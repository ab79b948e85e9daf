"""The site that `make docs` builds. Its pages are the repository's own Markdown files."""

import shutil
import sys
from pathlib import Path

import trifree

sys.path.insert(0, str(Path(__file__).parent))

# The sidebar. The build fails for a page that is missing here.
NAVIGATION = {
    "Start here": ["docs/tutorial", "docs/glossary"],
    "Compare solvers": [
        "docs/comparing",
        "docs/your-data",
        "docs/suites",
        "docs/metrics",
        "docs/checking-results",
        "docs/clusters",
        "docs/asv",
    ],
    "Add your own": ["docs/plugins", "docs/own-models"],
    "Label your images": ["docs/annotating", "docs/labelling"],
    "How it works": ["docs/models", "docs/algorithms", "docs/ncr"],
    "Results": [
        "reports/full/README",
        "reports/labels/README",
        "reports/ncr/README",
        "docs/figures",
    ],
    "Reference": ["docs/api", "docs/results-format", "CONTRIBUTING", "CHANGELOG"],
}

project = "trifree"
release = trifree.__version__
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx_copybutton",
    "file_links",
    "api_reference",
]

root_doc = "README"
include_patterns = ["*.md", "docs/*.md", "reports/*/README.md"]
exclude_patterns = [".*", "build", "results"]

# Only what GitHub renders too.
myst_enable_extensions = ["alert", "strikethrough"]
myst_heading_anchors = 6
smartquotes_action = "D"  # dashes only, since a quoted value must stay as it is typed

default_role = "py:obj"  # `Graph` in a docstring becomes a link
autodoc_member_order = "bysource"
napoleon_use_ivar = True
python_maximum_signature_line_length = 90
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"trifree {release}"
html_static_path = ["static"]
html_css_files = ["site.css"]
html_copy_source = False
html_show_copyright = False
copybutton_exclude = ".linenos, .gp, .go"
copybutton_selector = "div:not(.highlight-output) > div.highlight > pre"


def add_navigation(app, page, source):
    if page == root_doc:
        for caption, pages in NAVIGATION.items():
            lines = ["```{toctree}", ":hidden:", f":caption: {caption}", *pages, "```"]
            source[0] += "\n\n" + "\n".join(lines)


def add_front_page(app, error):
    if error is None:
        shutil.copyfile(app.outdir / "README.html", app.outdir / "index.html")


def setup(app):
    from pygments.lexers.special import TextLexer

    app.add_lexer("output", TextLexer)
    app.connect("source-read", add_navigation)
    app.connect("build-finished", add_front_page)
