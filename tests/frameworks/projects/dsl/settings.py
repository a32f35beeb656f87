from os import environ

INSTALLED_APPS = ["news", "django_elasticsearch_dsl"]
ELASTICSEARCH_DSL = {"default": {"hosts": environ["PROXY_URL"]}, "direct": {"hosts": environ["SERVER_URL"]}}
