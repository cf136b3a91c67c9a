from django.urls import include, path

from scriptloom.crowd.views import provider_arrival
from scriptloom.crowd.views.money import (
    batches,
    bonuses,
    link_visits,
    money_limit,
    new_batch,
    overview,
    submissions,
)

_money = [
    path("", overview.overview, name="money"),
    path("limit/", money_limit.limit, name="money_limit"),
    path("limit/requests/<int:request_id>/withdraw/", money_limit.withdraw, name="withdraw_limit_request"),
    path("ledger/", overview.ledger, name="ledger"),
    path("ledger.csv", overview.ledger_file, name="ledger_file"),
    path("link-visits/", link_visits.show, name="link_visits"),
    path("link-visits/paid/", link_visits.mark, name="mark_link_visits"),
    path("recruit/<int:pool_id>/", new_batch.choose_provider, name="recruit"),
    path("recruit/<int:pool_id>/<slug:provider>/", new_batch.publish, name="publish"),
    path("batches/<int:batch_id>/", batches.show, name="batch"),
    path("batches/<int:batch_id>/change/", batches.change, name="change_batch"),
    path("batches/<int:batch_id>/extend/", batches.extend, name="extend_batch"),
    path("batches/<int:batch_id>/approve/", submissions.approve_chosen, name="approve_submissions"),
    path("batches/<int:batch_id>/bonus/", bonuses.grant, name="grant_bonuses"),
    path("submissions/<int:submission_id>/", submissions.show, name="submission"),
    path("submissions/<int:submission_id>/decide/", submissions.decide, name="decide_submission"),
    path("submissions/<int:submission_id>/compensate/", bonuses.compensation, name="compensate"),
    path("bonuses/<int:bonus_id>/settle/", bonuses.settle, name="settle_bonus"),
    path("workers/<int:worker_id>/erase/", submissions.erase, name="erase_worker"),
]

urlpatterns = [
    path("arrive/<slug:token>/", provider_arrival.arrive, name="arrive"),
    path("limit-requests/", money_limit.requests, name="limit_requests"),
    path("limit-requests/<int:request_id>/", money_limit.decide, name="decide_limit_request"),
    path("projects/<int:project_id>/money/", include(_money)),
]
