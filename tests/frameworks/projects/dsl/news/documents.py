from os import environ

from django_elasticsearch_dsl import Document, fields
from django_elasticsearch_dsl.registries import registry

from .models import Article


@registry.register_document
class ArticleDocument(Document):
    division = fields.KeywordField()

    class Index:
        name = environ["INDEX"]

    class Django:
        model = Article
        fields = ("title", "body")
