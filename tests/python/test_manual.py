"""The manual's commands, queries, settings and links, tried on the demo's company."""

import re
import shlex
import shutil

import pytest
import yaml

from runner.cli import main
from runner.demo.generate import generate
from runner.demo.scenario import Scenario
from runner.project import PROJECT_DIR, default_settings, gold_tables
from runner.settings import load_settings
from support.gold import gold_in_bigquery
from support.rows import job
from support.workspace import Workspace

PAGES = {
    path: path.read_text() for path in [*PROJECT_DIR.glob("*.md"), *PROJECT_DIR.glob("docs/*.md")]
}
# These need Google or a file of the reader's, so only their options are checked here.
NOT_RUN = re.compile(r"projects/|^dataform|^migrate \S|^check contracts")
EXPECTED_TO_FAIL = {"check standards"}


def blocks(language):
    pattern = rf"^ *```{language}\n(.*?)^ *```"
    return [block for text in PAGES.values() for block in re.findall(pattern, text, re.M | re.S)]


COMMANDS = sorted(
    {
        shlex.join(shlex.split(line.partition(" > ")[0], comments=True))
        for block in blocks("sh")
        for line in re.findall(r"^bq-ledger (.*)", block.replace("\\\n", ""), re.M)
    }
)
QUERIES = [
    re.sub(r"(?<=from )(analytics_ledger\.)?(?=ledger_)", "{dataset}.", block)
    for block in blocks("sql")
    if block.startswith("select")
]


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("manual"))
    generated = generate(workspace.folder, Scenario(jobs=12_000, days=20))
    workspace.run("ingest", *generated.inputs)
    workspace.build("--exclude-resource-type", "test")
    shutil.copytree(workspace.folder / "dbt", workspace.folder / "target")
    workspace.write("jobs.json", [job("exported", location=None)])
    return workspace


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_works(company, command):
    arguments = shlex.split(command)
    if not NOT_RUN.search(command):
        company.run(*arguments, expect=int(command in EXPECTED_TO_FAIL))
        return
    found = main
    while arguments and arguments[0] in getattr(found, "commands", {}):
        found = found.commands[arguments.pop(0)]
    known = {name for option in found.params for name in option.opts}
    assert found is not main and {word for word in arguments if word.startswith("--")} <= known


@pytest.mark.parametrize("query", QUERIES, ids=range(len(QUERIES)))
def test_each_query_has_an_answer(company, query):
    assert company.sql(query.replace("{dataset}", "main_ledger"))


def test_each_query_is_valid_googlesql(bigquery):
    gold_in_bigquery(bigquery, {})
    for query in QUERIES:
        assert bigquery.query(query.replace("{dataset}", "analytics_ledger")) == []


def test_each_example_of_settings_is_valid(workspace):
    examples = [yaml.safe_load(block) for block in blocks("yaml")]
    examples = [example for example in examples if "packages" not in example]
    assert len(examples) > 5
    for example in examples:
        keys = {
            key.removeprefix("ledger_"): value
            for key, value in example.get("vars", example).items()
        }
        load_settings(workspace.write("ledger.yml", yaml.safe_dump(keys)))


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("settings", list(default_settings())),
        ("tables", [f"ledger_{name}" for name in gold_tables()]),
        ("commands", list(main.commands)),
    ],
)
def test_the_reference_leaves_nothing_out(page, names):
    text = PAGES[PROJECT_DIR / "docs" / f"{page}.md"]
    assert [name for name in names if not re.search(rf"`{name}[` ]", text)] == []


def test_each_link_leads_somewhere():
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
            linked = (page.parent / name).resolve() if name else page
            assert linked.exists(), (page.name, name)
            headings = re.findall(r"^#+ (.*)", PAGES.get(linked, ""), re.M)
            slugs = [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
            assert not anchor or anchor in slugs, (page.name, name, anchor)
