"""Django's settings. All that an operator may change comes from the environment."""

from pathlib import Path
from urllib.parse import urlsplit

import environ

from scriptloom.engine.errors import ScriptloomError
from scriptloom.platform.startup import (
    home_folder,
    positive_setting,
    stored_secret_key,
    time_zone_setting,
    with_certificate_check,
)

env = environ.Env()
PACKAGE = Path(__file__).resolve().parent.parent
HOME = home_folder()

SECRET_KEY = env.str("SCRIPTLOOM_SECRET_KEY", "") or stored_secret_key(HOME)
DEBUG = env.bool("SCRIPTLOOM_DEBUG", False)

# The address at which workers and providers reach the site.
SITE_URL: str = env.str("SCRIPTLOOM_URL", "http://127.0.0.1:8000").rstrip("/")
if urlsplit(SITE_URL).scheme not in ("http", "https") or urlsplit(SITE_URL).path:
    raise ScriptloomError("SCRIPTLOOM_URL must be like https://scripts.example.org, with no path.")
ALLOWED_HOSTS = [urlsplit(SITE_URL).hostname, "127.0.0.1", "localhost", "[::1]"]
ALLOWED_HOSTS += env.str("SCRIPTLOOM_ALLOWED_HOSTS", "").replace(",", " ").split()
CSRF_TRUSTED_ORIGINS = [SITE_URL]

# An https address means production, behind a proxy that ends TLS and sets X-Forwarded-Proto.
BEHIND_PROXY = SITE_URL.startswith("https://")
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "scriptloom.platform",
    "scriptloom.crowd",
    "scriptloom.review",
    "scriptloom.annotation",
    "scriptloom.clustering",
    "scriptloom.simplification",
    "scriptloom.coverage",
    "scriptloom.dashboard",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "scriptloom.platform.security.content_security_policy",
    "scriptloom.platform.bad_input.BadInputMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "scriptloom.platform.result_pages.redirect_after_post",
    "scriptloom.platform.project_lock.ProjectLockMiddleware",
]

ROOT_URLCONF = "scriptloom.dashboard.root_urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "scriptloom.platform.access.project_context",
            ],
            "builtins": ["django.templatetags.static", "scriptloom.platform.template_filters"],
        },
    }
]
FORM_RENDERER = "scriptloom.platform.forms.FormRenderer"

# Higher than an import's own limit, so that users get its helpful message and not Django's bare 400.
DATA_UPLOAD_MAX_NUMBER_FILES = 600
# Some forms have a field for each of a project's scenarios.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

# Whitenoise serves the package's own files, so there is no collectstatic step.
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE / "static"]
WHITENOISE_USE_FINDERS = True

if env.str("DATABASE_URL", ""):
    if not env.str("DATABASE_URL").startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ScriptloomError("DATABASE_URL must be like postgres://user:password@host/database.")
    DATABASES = {"default": env.db("DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "scriptloom.sqlite3"}}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["ENGINE"] = "scriptloom.platform.sqlite"
    # Immediate transactions queue for the one writer instead of failing when they first write.
    # A full sync means that an acknowledged answer survives a power cut.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
elif DATABASES["default"]["ENGINE"].endswith("postgresql"):
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BROKER_FILE = HOME / "broker.sqlite3"
BROKER_URL: str = with_certificate_check(env.str("REDIS_URL", "")) or f"sqla+sqlite:///{BROKER_FILE}"

LOGIN_URL = "platform:sign_in"
LOGIN_REDIRECT_URL = "dashboard:home"
# The pages of models whose own app lies below the app that shows them.
PROJECT_ROUTE = "dashboard:project"
SCENARIO_ROUTE = "clustering:script"
STUDY_ROUTE = "clustering:study"
LOGOUT_REDIRECT_URL = LOGIN_URL
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

# Wrong passwords for one name from one address in 15 minutes, and new workers from one address in an hour.
SIGN_IN_ATTEMPTS = positive_setting("SCRIPTLOOM_SIGN_IN_ATTEMPTS", 10)
NEW_WORKERS_PER_HOUR = positive_setting("SCRIPTLOOM_NEW_WORKERS_PER_HOUR", 500)

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = time_zone_setting()

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "scriptloom.platform.logs.PlainFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # Django would log the path of each refused request, and workers' paths hold their tokens.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
