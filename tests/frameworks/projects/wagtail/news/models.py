from django.db import models
from wagtail.models import Page
from wagtail.search import index


class Article(Page):
    body = models.TextField()
    division = models.CharField(max_length=50)

    search_fields = (*Page.search_fields, index.SearchField("body"), index.FilterField("division"))
