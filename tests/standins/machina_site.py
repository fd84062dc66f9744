"""django-machina on loopback, as a process of its own: `machina_site.py DATA_DIR`. It prints its port when ready."""

import json
import secrets
import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from django.http import JsonResponse
from django.urls import include, path
from django.views.decorators.csrf import csrf_exempt
from machina import MACHINA_MAIN_STATIC_DIR, MACHINA_MAIN_TEMPLATE_DIR
from machina.core.db.models import get_model

PASSWORD = "test-pass"
# machina ships no sign-in page.
SIGN_IN_PAGE = (
    '{% extends "board_base.html" %}{% block content %}<form method="post">{% csrf_token %}{{ form.as_p }}'
    '<input type="hidden" name="next" value="{{ next }}"><button>OK</button></form>{% endblock %}'
)
MACHINA_APPS = (
    *("", "_conversation", "_conversation.forum_attachments", "_conversation.forum_polls", "_feeds"),
    *("_moderation", "_search", "_tracking", "_member", "_permission"),
)
urlpatterns = []


def configure(data):
    (data / "registration").mkdir(parents=True, exist_ok=True)
    (data / "registration" / "login.html").write_text(SIGN_IN_PAGE, encoding="utf-8")
    cache = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
        "machina.core.context_processors.metadata",
    ]
    settings.configure(
        SECRET_KEY=secrets.token_hex(25),
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        DATABASES={
            "default": {
                "ENGINE": "django.db.backends.sqlite3",
                "NAME": data / "db.sqlite3",
                "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"},
            }
        },
        INSTALLED_APPS=[
            *(f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions", "messages", "staticfiles")),
            *("mptt", "haystack", "widget_tweaks", "precise_bbcode", "machina"),
            *(f"machina.apps.forum{app}" for app in MACHINA_APPS),
        ],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "machina.apps.forum_permission.middleware.ForumPermissionMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "DIRS": [data, MACHINA_MAIN_TEMPLATE_DIR],
                "OPTIONS": {"context_processors": processors},
            }
        ],
        CACHES={"default": cache, "machina_attachments": cache},
        HAYSTACK_CONNECTIONS={"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}},
        STATIC_URL="/static/",
        STATICFILES_DIRS=[MACHINA_MAIN_STATIC_DIR],
        MEDIA_ROOT=data / "media",
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        LOGIN_REDIRECT_URL="/forum/",
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        LANGUAGE_CODE="ru",
        TIME_ZONE="Europe/Moscow",
        MACHINA_MARKUP_LANGUAGE=("precise_bbcode.shortcuts.render_bbcodes", {}),
        MACHINA_MARKUP_WIDGET="django.forms.Textarea",
        MACHINA_DEFAULT_AUTHENTICATED_USER_FORUM_PERMISSIONS=[
            *("can_see_forum", "can_read_forum", "can_start_new_topics", "can_reply_to_topics"),
            *("can_edit_own_posts", "can_delete_own_posts", "can_post_without_approval"),
        ],
    )
    django.setup()
    call_command("migrate", verbosity=0)


class Backstage:
    """What a test does behind the forum's pages."""

    def __init__(self):
        self.topics = get_model("forum_conversation", "Topic").objects
        self.entries = get_model("forum_conversation", "Post").objects

    def user(self, name):
        users = get_model("auth", "User").objects
        return (users.filter(username=name).first() or users.create_user(name, password=PASSWORD)).pk

    def add_topic(self, player, text, at):
        forum, _ = get_model("forum", "Forum").objects.get_or_create(name="Игры", type=0)
        topic = self.topics.create(forum=forum, poster_id=self.user(player), subject="Мост", type=0, status=0)
        self.add_post(topic.pk, player, text, at)
        return {"id": topic.pk, "path": f"/forum/forum/{forum.slug}-{forum.pk}/topic/{topic.slug}-{topic.pk}/"}

    def add_post(self, topic, player, text, at):
        post = self.entries.create(topic_id=topic, poster_id=self.user(player), subject="Мост", content=text)
        if at:
            self.entries.filter(pk=post.pk).update(created=at)
        return str(post.pk)

    def edit(self, post, text):
        entry = self.entries.get(pk=post)
        entry.content, entry.updated_by, entry.updates_count = text, entry.poster, entry.updates_count + 1
        entry.save()

    def delete(self, post):
        self.entries.get(pk=post).delete()

    def lock(self, topic, locked):
        self.topics.filter(pk=topic).update(status=int(locked))

    def end_sessions(self):
        get_model("sessions", "Session").objects.all().delete()

    def posts(self, topic):
        return [
            {
                "id": str(post.pk),
                "player": post.poster.username,
                "text": post.content.raw,
                "html": post.content.rendered,
            }
            for post in self.entries.filter(topic_id=topic)
        ]


@csrf_exempt
def backstage(request, action):
    return JsonResponse(getattr(Backstage(), action)(**json.loads(request.body)), safe=False)


def main():
    configure(Path(sys.argv[1]))
    # These need the apps to be loaded.
    from django.contrib.auth.views import LoginView
    from machina import urls

    urlpatterns.extend(
        [path("accounts/login/", LoginView.as_view()), path("forum/", include(urls)), path("test/<action>", backstage)]
    )
    server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
    server.set_app(get_wsgi_application())
    print(server.server_port, flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
