"""The site as a WSGI application. `asgi` puts an event loop in front of it."""

import gc

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from scriptloom.platform.startup import ignore_system_proxy, use_settings

ignore_system_proxy()
use_settings()
application = get_wsgi_application()

# Load the views now, so that no worker's first request waits for them, and freeze them so that the
# garbage collector does not scan them again.
reverse("platform:healthz")
gc.freeze()
