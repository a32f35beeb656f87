from os import environ

INSTALLED_APPS = ["news", "haystack", "django.contrib.contenttypes"]
HAYSTACK_CONNECTIONS = {
    name: {
        "ENGINE": "haystack.backends.elasticsearch7_backend.Elasticsearch7SearchEngine",
        "URL": environ[url],
        "INDEX_NAME": environ["INDEX"],
        "SILENTLY_FAIL": False,
    }
    for name, url in (("default", "PROXY_URL"), ("direct", "SERVER_URL"))
}
