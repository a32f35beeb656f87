from django.core.management import call_command
from wagtail.models import Locale, Page

from .models import Article


def publish(articles):
    Locale.objects.create(language_code="pl")
    root = Page.add_root(title="Root", slug="root")
    for article in articles:
        root.add_child(instance=Article(**article))
    call_command("update_index", backend_name="default", verbosity=0)


def search(words, division, using):
    pages = Article.objects.live().filter(**{"division": division} if division else {})
    return [page.title for page in pages.search(words, operator="and", backend=using)]
