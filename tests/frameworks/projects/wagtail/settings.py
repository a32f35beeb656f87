from os import environ

INSTALLED_APPS = ["news", "wagtail.search", "wagtail", "taggit", "django.contrib.auth", "django.contrib.contenttypes"]
LANGUAGE_CODE = "pl"
STATIC_URL = "/static/"
WAGTAILSEARCH_BACKENDS = {
    name: {
        "BACKEND": "wagtail.search.backends.opensearch3",
        "URLS": [environ[url]],
        "INDEX_PREFIX": environ["INDEX"],
        "AUTO_UPDATE": False,
    }
    for name, url in (("default", "PROXY_URL"), ("direct", "SERVER_URL"))
}
