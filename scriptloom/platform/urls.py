from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from scriptloom.platform.views import accounts, health

app_name = "platform"
urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("sign-in/", LoginView.as_view(template_name="platform/sign_in.html"), name="sign_in"),
    path("sign-in/<str:token>/", accounts.sign_in_by_link, name="sign_in_by_link"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("account/", accounts.account, name="account"),
]
