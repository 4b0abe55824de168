import re
import shutil
from html import unescape

import pytest

import corpusdb
from corpusdb.engine.store import Store
from corpusdb.web.app import create_app
from corpusdb.web.workbench import Workbench


@pytest.fixture
def served(evaluated_file, tmp_path):
    with corpusdb.connect(shutil.copy(evaluated_file, tmp_path / "test.duckdb")) as db:
        yield db


class Visitor:
    """A client of the application, with no socket between them."""

    def __init__(self, path, public=False):
        self.workbench = Workbench(Store(path), public)
        self.app = create_app(self.workbench)
        self.client = self.app.test_client()
        self.client.get("/static/icon.svg", query_string={"token": self.workbench.token})

    def get(self, path, status=200, **values):
        response = self.client.get(path, query_string=values or None, follow_redirects=True)
        assert response.status_code == status, re.findall(
            r"(?s)role=.alert.*?<.div>|^{.*", response.text
        )
        return response

    def post(self, path, status=200, **values):
        response = self.client.post(path, data=values, follow_redirects=True)
        assert response.status_code == status, re.findall(
            r"(?s)role=.alert.*?<.div>|^{.*", response.text
        )
        return response

    def numbers(self, path, **values):
        """Each count on a page that is a link, with its address."""
        link = (
            r'<a [^>]*?href="(/(?:behind|search)[^"]*)"[^>]*>(?:<bdi>.*?</bdi> )?(?:<b>)?([\d,]+)<'
        )
        found = re.findall(link, self.get(path, **values).text)
        assert found
        return [(int(n.replace(",", "")), unescape(address)) for address, n in found]

    def matches(self, address):
        found = re.search(r'role="status">([\d,]+) match', self.get(address).text)
        return int(found[1].replace(",", ""))


@pytest.fixture
def owner(served):
    visitor = Visitor(served.store.path)
    yield visitor
    visitor.workbench.close()


@pytest.fixture
def guest(served):
    visitor = Visitor(served.store.path, public=True)
    yield visitor
    visitor.workbench.close()
