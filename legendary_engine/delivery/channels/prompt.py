"""The prompt channel: names the few memories that a user's prompt is plainly about."""

from __future__ import annotations

from legendary_engine.delivery.channels import Request
from legendary_engine.delivery.reply import Offer


def offer(request: Request) -> Offer:
    return Offer()
