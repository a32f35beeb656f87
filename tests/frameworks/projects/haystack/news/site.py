from django.core.management import call_command
from haystack.query import SearchQuerySet

from .models import Article


def publish(articles):
    Article.objects.bulk_create(Article(**article) for article in articles)
    call_command("rebuild_index", using=["default"], interactive=False, verbosity=0)


def search(words, division, using):
    results = SearchQuerySet(using=using).auto_query(words)
    return [result.object.title for result in (results.filter(division=division) if division else results)]
