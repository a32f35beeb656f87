from django.core.management import call_command

from .documents import ArticleDocument
from .models import Article


def publish(articles):
    Article.objects.bulk_create(Article(**article) for article in articles)
    call_command("search_index", "--rebuild", "-f", "--refresh")


def search(words, division, using):
    asked = ArticleDocument.search(using=using).query(
        "multi_match", query=words, fields=["title", "body"], operator="and"
    )
    return [article.title for article in (asked.filter("term", division=division) if division else asked).to_queryset()]
