"""Picks triggers from a failure's output, checks them, and matches them against later output."""
