"""Django's admin, for the superuser. Accounts and roles can be edited there; the rest is read-only."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse

from scriptloom.annotation.models import Answer, Collection, Esd, Question, Scenario, Study
from scriptloom.clustering.models import Run
from scriptloom.crowd.models import Assignment, Batch, Bonus, Lease, LedgerEntry, Submission, Worker
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.forms import SignInForm
from scriptloom.platform.members import change_role, require_another_owner
from scriptloom.platform.models import ApiToken, Job, Membership, Project, Role
from scriptloom.platform.views.accounts import show_sign_in_link
from scriptloom.review.models import Review
from scriptloom.simplification.models import Document

# Secrets, workers' ids, and a run's large JSON fields.
_NEVER_SHOWN = {"token", "code", "digest", "pseudonym_key", "external_id", "id_hash", "inputs", "result"}

_LIST_COLUMNS: dict[type[Model], tuple[str, ...]] = {
    Project: ("name", "rehearsal", "created_at"),
    Job: ("title", "project", "state", "created_at"),
    Worker: ("pseudonym", "project", "provider", "exclusion"),
    Batch: ("pool", "provider", "state", "reward"),
    Assignment: ("pool", "worker", "state", "done", "started_at"),
    Lease: ("worker", "member", "state", "expires_at"),
    Submission: ("worker", "status", "decision", "entered_at"),
    Bonus: ("amount", "fee", "state", "sent_at"),
    LedgerEntry: ("project", "kind", "amount", "fee", "note", "created_at"),
    Scenario: ("name", "project"),
    Esd: ("name", "scenario", "excluded"),
    Collection: ("pool",),
    Study: ("pool", "round_size"),
    Question: ("scenario", "source_esd", "source_step", "target_esd", "state"),
    Answer: ("worker", "choice", "state", "created_at"),
    Run: ("scenario", "number", "is_current", "event_count", "created_at"),
    Document: ("title", "project", "state"),
    Review: ("member", "is_ruling", "created_at"),
}


class AdminSignInForm(SignInForm, AdminAuthenticationForm):
    pass


class SuperuserSite(admin.AdminSite):
    site_header = site_title = "Scriptloom administration"
    login_form = AdminSignInForm

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_active and request.user.is_superuser


site = SuperuserSite()


class ReadOnlyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    def get_fields(self, request: HttpRequest, obj: Model | None = None) -> list[Any]:
        return [field.name for field in self.opts.fields if field.name not in _NEVER_SHOWN]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Model]:
        return super().get_queryset(request).defer(*_NEVER_SHOWN & {field.name for field in self.opts.fields})

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


for model, columns in _LIST_COLUMNS.items():
    site.register(
        model,
        ReadOnlyAdmin,
        list_display=("id", *columns),
        list_select_related=[name for name in columns if model._meta.get_field(name).is_relation],
        list_filter=[name for name in columns if name in ("project", "state", "kind", "provider")],
        search_fields=[name for name in columns if name in ("name", "title", "pseudonym")],
    )


@admin.register(ApiToken, site=site)
class ApiTokenAdmin(ReadOnlyAdmin):
    list_display = ("name", "user", "created_at", "used_on")

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return True


@admin.register(User, site=site)
class AccountAdmin(UserAdmin):  # type: ignore[type-arg]
    """Accounts are deactivated, never deleted, since reviews and the ledger name them."""

    actions = ["give_sign_in_link"]
    list_display = ("username", "is_active", "is_superuser", "last_login")
    list_filter = ("is_active", "is_superuser")
    fieldsets = [(None, {"fields": ("username", "password", "is_active", "is_superuser")})]

    @admin.action(description="Make a sign-in link, for a forgotten password")
    def give_sign_in_link(self, request: HttpRequest, chosen: QuerySet[User]) -> HttpResponse | None:
        if len(chosen) == 1 and chosen[0].is_active:
            return show_sign_in_link(request, chosen[0])
        self.message_user(request, "Choose one active account.", messages.ERROR)
        return None

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_superuser
        obj.save()

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False


class MembershipForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_role(self) -> str:
        role: str = self.cleaned_data["role"]
        if self.instance.pk and role != Role.OWNER:
            try:
                require_another_owner(self.instance)
            except RefusedError as error:
                raise forms.ValidationError(str(error)) from None
        return role


@admin.register(Membership, site=site)
class MembershipAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Gives a project a new owner when its own has gone."""

    form = MembershipForm
    list_display = ("user", "project", "role")
    list_filter = ("role", "project")

    def get_readonly_fields(self, request: HttpRequest, obj: Membership | None = None) -> tuple[str, ...]:
        return ("project", "user") if obj else ()

    def save_model(self, request: HttpRequest, obj: Membership, form: Any, change: bool) -> None:
        if change:
            change_role(obj, Role(obj.role))
        else:
            obj.save()

    def has_delete_permission(self, request: HttpRequest, obj: Membership | None = None) -> bool:
        return False
