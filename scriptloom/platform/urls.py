from django.contrib.auth.views import LogoutView
from django.urls import include, path

from scriptloom.platform.views import accounts, health, invitations, jobs, members, project_settings

app_name = "platform"
member_patterns = [
    path("", members.members, name="members"),
    path("invite/", members.invite_member, name="invite"),
    path("invitations/<int:invitation_id>/withdraw/", members.withdraw, name="withdraw_invitation"),
    path("<int:membership_id>/role/", members.change, name="change_role"),
    path("<int:membership_id>/remove/", members.remove, name="remove_member"),
]
urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign_in"),
    path("sign-in/<str:token>/", accounts.sign_in_by_link, name="sign_in_by_link"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("account/", accounts.account, name="account"),
    path("account/tokens/", accounts.make_token, name="make_token"),
    path("account/tokens/<int:token_id>/revoke/", accounts.revoke_token, name="revoke_token"),
    path("accounts/<int:user_id>/sign-in-link/", accounts.give_sign_in_link, name="give_sign_in_link"),
    path(
        "accounts/<int:user_id>/sign-in-link/given/", accounts.sign_in_link_given, name="sign_in_link_given"
    ),
    path("join/<slug:token>/", invitations.join, name="join"),
    path("projects/<int:project_id>/jobs/", jobs.jobs, name="jobs"),
    path("projects/<int:project_id>/jobs/retry/", jobs.retry_jobs, name="retry_jobs"),
    path("projects/<int:project_id>/jobs/<int:job_id>/retry/", jobs.retry_jobs, name="retry_job"),
    path("projects/<int:project_id>/settings/", project_settings.settings, name="settings"),
    path("projects/<int:project_id>/settings/members/", include(member_patterns)),
]
