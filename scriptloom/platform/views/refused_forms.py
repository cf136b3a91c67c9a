"""Post/Redirect/Get for the forms of people who are not signed in, so that a reload repeats no attempt."""

from urllib.parse import quote, unquote

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

# The typed name goes in a cookie: it may be a password in the wrong field, so no log or table may hold it.
_TYPED_NAME = "typed_name"
_KEPT_SECONDS = 60
_LONGEST_NAME = 150


def is_browser(request: HttpRequest) -> bool:
    """Programs do not ask for HTML by name, and get a refusal's own status at once."""
    return "text/html" in request.headers.get("Accept", "")


def back_to_form(request: HttpRequest, form: forms.BaseForm, address: str) -> HttpResponse:
    for errors in form.errors.values():
        for error in errors:
            messages.error(request, str(error))
    response = redirect(address)
    name = quote(request.POST.get("username", "")[:_LONGEST_NAME])
    response.set_cookie(
        _TYPED_NAME, name, _KEPT_SECONDS, path=request.path, secure=request.is_secure(), httponly=True
    )
    return response


def typed_before(request: HttpRequest) -> dict[str, str]:
    """The form's initial values."""
    return {"username": unquote(request.COOKIES.get(_TYPED_NAME, ""))}
