from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.forms.renderers import TemplatesSetting

from scriptloom.platform.accounts import sign_in_attempt
from scriptloom.platform.bad_input import read_id
from scriptloom.platform.models import Role
from scriptloom.platform.rate_limits import RateLimitError


class FormRenderer(TemplatesSetting):
    """Gives every `{{ form }}` the site's look."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class RowsField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    """Django's own field passes an id of any size on to the database."""

    def clean(self, value: Any) -> Any:
        if any(read_id(str(each)) is None for each in value or ()):
            raise forms.ValidationError("Choose from the list.", code="invalid_choice")
        return super().clean(value)


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=200, widget=forms.TextInput({"autofocus": True}))
    rehearsal = forms.BooleanField(
        required=False,
        label="This is a rehearsal",
        help_text="Simulated workers can answer from your gold events, so you can try a study for free. "
        "It cannot be changed later, so that simulated answers never mix with paid ones.",
    )


class ProjectNameForm(forms.Form):
    name = forms.CharField(max_length=200, label="Project name")


class InvitationForm(forms.Form):
    role = forms.ChoiceField(
        choices=[
            (Role.REVIEWER, "Reviewer: sees only their own review work"),
            (Role.RESEARCHER, "Researcher: works with all the data, but spends no money"),
            (Role.OWNER, "Owner: also spends money and manages members"),
        ],
        initial=Role.RESEARCHER,
        widget=forms.RadioSelect,
    )
    note = forms.CharField(
        max_length=100, required=False, label="Who is it for?", help_text="Optional. Only owners see this."
    )


class ApiTokenForm(forms.Form):
    name = forms.CharField(max_length=100, label="What is it for?")


class SignInForm(AuthenticationForm):
    """Limits wrong passwords. The admin signs in with it too."""

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        assert self.request
        try:
            with sign_in_attempt(self.request, self.cleaned_data["username"]):
                return super().clean()
        except RateLimitError as error:
            raise forms.ValidationError(
                f"Too many wrong passwords. Try again in {error.wait}, "
                "or ask the site's administrator for a sign-in link.",
                code="limited",
            ) from None


def password_form(user: User, data: Any, *, forgotten: bool) -> "SetPasswordForm[User]":
    """The old password is asked for, unless there is none or it is forgotten."""
    confirms = user.has_usable_password() and not forgotten
    return PasswordChangeForm(user, data) if confirms else SetPasswordForm(user, data)
