"""Made-up RPG Maker projects, each one troop that turns on one mechanic, and the real engines' figures for them."""

from . import database, events, formulas, time_progress

CASES = database.CASES | formulas.CASES | events.CASES | time_progress.CASES
