import ast

from tests.conftest import ROOT

# As in docs/architecture.md. A module may import from its own layer and those after it.
LAYERS = [
    "training",
    "explorer.cli",
    "explorer.api",
    "explorer.ui",
    "explorer.evaluation",
    "explorer.runs",
    "explorer.decoding",
    "explorer.checking",
    "explorer.languages",
    "explorer.files",
]


def imports_in(package):
    for path in (ROOT / package.replace(".", "/")).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((path.name, prefix + each.name) for each in node.names)


def test_imports_point_one_way():
    found = [(place, each) for place, layer in enumerate(LAYERS) for each in imports_in(layer)]
    assert len(found) > 500
    assert [each for place, each in found if each[1].startswith(tuple(LAYERS[:place]))] == []


def test_saved_reports_need_no_gradio():
    roots = {name.partition(".")[0] for _, name in imports_in("explorer.ui.views")}
    assert "plotly" in roots and "gradio" not in roots
