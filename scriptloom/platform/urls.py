from django.contrib.auth.views import LogoutView
from django.urls import path

from scriptloom.platform.views import accounts, health, invitations

app_name = "platform"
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
]
