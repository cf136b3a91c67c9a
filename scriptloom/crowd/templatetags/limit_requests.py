from django import template

from scriptloom.crowd.payments.money_limit import waiting_requests

register = template.Library()


@register.simple_tag
def count_limit_requests() -> int:
    return waiting_requests().count()
