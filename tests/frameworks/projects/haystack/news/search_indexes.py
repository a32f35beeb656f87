from haystack import indexes

from .models import Article


class ArticleIndex(indexes.SearchIndex, indexes.Indexable):
    text = indexes.CharField(document=True, model_attr="body")
    division = indexes.CharField(model_attr="division")

    def get_model(self):
        return Article
