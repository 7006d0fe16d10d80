"""Starts a call. The work is in a module, which a warm interpreter loads once for all runs."""

import casegrade_call

casegrade_call.main()
