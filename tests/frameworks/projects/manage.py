"""Runs one project: it saves the articles from standard input, rebuilds its index, and prints what searches find."""

import json
import os
import sys
from importlib import import_module
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command

sys.path[0] = str(Path(__file__).parent / sys.argv[1])
own = {name: value for name, value in vars(import_module("settings")).items() if name.isupper()}
settings.configure(
    SECRET_KEY=os.urandom(16).hex(),
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    # Making the tables straight from the models saves Wagtail's hundreds of migrations.
    MIGRATION_MODULES=dict.fromkeys(("auth", "contenttypes", "taggit", "wagtailcore", "wagtailsearch")),
    **own,
)
django.setup()
call_command("migrate", run_syncdb=True, verbosity=0)

site, task = import_module("news.site"), json.load(sys.stdin)
site.publish(task["articles"])
found = {
    side: [sorted(site.search(*asked, using=side)) for asked in task["searches"]] for side in ("default", "direct")
}
print(json.dumps(found))
