import json
from pathlib import Path

from odmiana.indexer.readers import read, read_lines

DEMO = Path(__file__).parents[2] / "demo"


def test_the_demo_articles_are_complete_and_the_labels_point_at_them():
    articles = list(read(DEMO / "articles.jsonl"))
    ids = {article.id for article in articles}
    assert len(ids) == len(articles) > 0
    assert all(article.title and article.text and article.date for article in articles)
    for line in read_lines(DEMO / "queries.jsonl"):
        assert set() < set(json.loads(line)["relevant"]) <= ids
