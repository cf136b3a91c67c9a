from typing import Any

from django import forms
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.forms.renderers import TemplatesSetting


class FormRenderer(TemplatesSetting):
    """Gives every `{{ form }}` the site's look."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=200, widget=forms.TextInput({"autofocus": True}))
    rehearsal = forms.BooleanField(
        required=False,
        label="This is a rehearsal",
        help_text="Simulated workers can answer from your gold events, so you can try a study for free. "
        "It cannot be changed later, so that simulated answers never mix with paid ones.",
    )


def password_form(user: User, data: Any) -> "SetPasswordForm[User]":
    """An account that has no password yet has no old one to confirm."""
    return PasswordChangeForm(user, data) if user.has_usable_password() else SetPasswordForm(user, data)
