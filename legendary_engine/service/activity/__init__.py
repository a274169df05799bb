"""What agents were told, what that cost, and which failures they met. It stays on this machine."""

from legendary_engine.service.activity.feed import Delivery, deliveries, history_of

__all__ = ["Delivery", "deliveries", "history_of"]
