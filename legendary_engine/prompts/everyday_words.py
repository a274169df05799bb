"""Words that people use with a coding agent whatever the subject, and so weigh little."""

from legendary_engine.base.word_sets import word_set

EVERYDAY_WORDS = word_set("""
    add agent ai api app apply base branch break build call change check ci claude clean cli code
    command comment commit complete config content continue copy create data default delete dev
    diff dir directory display doc document edit empty end ensure error exist expect fail failure
    feature field file finish flag folder format full function generate git github go hub implement
    include input install item json line lint list local log main manual md merge message method
    missing mode move name number open option origin output package page part pass path plan point
    pr print process prompt pull push read rebase refactor remote remove rename replace repository
    request result return review root run save script section send set setting setup single skip
    source start state status step stop string support sure test text tool ts type update url user
    value verify version wait write
""")

EVERYDAY_NAMES = word_set("github claudemd agentsmd readmemd")

CHATTER = word_set("""
    ok okay yes yeah yep hmm hey oh thanks thank lets dont cant doesnt im its whats fine great nice
    bit etc eg ie vs two three com www http https
""")
