"""Lists of the words that tools print all the time, and that say little about a failure."""

from legendary_engine.base.word_sets import word_set

SEVERE_LEVELS = word_set("error err fatal panic critical crit severe e failed fail failure")
MILD_LEVELS = word_set("warning warn notice note info debug trace hint help")
LEVELS = SEVERE_LEVELS | MILD_LEVELS

PREFIX_WORDS = LEVELS | word_set("""
    line near at in on col column exception thread caused by uncaught unhandled thrown parse
    runtime syntax npm yarn pnpm remote stderr stdout php panicked utc gmt am pm stdin anonymous
""")
"""Words that may stand between the start of a line and its message."""

RUNNERS = word_set("bash sh zsh dash ash ksh make gmake ld vet go env python node")
"""Programs that put their own name before somebody else's complaint."""

GENERIC = LEVELS | word_set("""
    a an the and or but if of to in on at by for from with as is are was were be been it its this
    that not no do does did has have had can cannot could t s will all some any one more than out
    errors warnings failures fails failing exception exceptions traceback most recent call last
    stack stacktrace assert assertion assertionerror expected expect actual got received want
    test tests testing suite suites passed pass passing ok done success successful successfully
    skipped exit exited exiting code status returned return non zero nonzero command process
    build run running ran found line lines file files true false none null nil unknown unexpected
    invalid bad wrong something went occurred problem problems issue bug broken work working
    finished completed complete total summary short result results output message stderr stdout
    npm make caused during handling above another due previous compilation compile aborting
    thread main uncaught unhandled runtime took time please try again see details unable value
    panicked stop step job task script elifecycle left right equal equals strictly deep values
    tobe toequal tostrictequal equality err_assertion assertionfailederror
""")
"""A trigger made of these alone would fire on unrelated output."""

BROAD_TYPES = word_set("""
    typeerror valueerror keyerror indexerror attributeerror runtimeerror nameerror importerror
    modulenotfounderror oserror ioerror syntaxerror referenceerror rangeerror timeouterror
    filenotfounderror permissionerror connectionerror nullpointerexception runtimeexception
    illegalargumentexception illegalstateexception ioexception nomethoderror argumenterror
    standarderror
""")

COMMON = GENERIC | word_set("""
    such directory permission denied connection connect refused reset closed timeout timed
    operation permitted supported exists exist already missing required undefined defined module
    named name object attribute type key argument arguments function method class property find
    open read write load create use used using get set import package version server client host
    port address request response data database table column string int number list index path
    user input token symbol variable reference syntax parse only must should when while after
    before too many new empty default config check start end errno info log app src lib resolve
    execute match allowed available provided specified
    ошибка fehler erreur erro 错误 錯誤 失败 失敗 エラー 오류
""")
"""Everyday words: they make poor keys, and one of them alone is no trigger."""

UNITS = word_set("""
    ns us μs ms s m h d sec secs second seconds millisecond milliseconds millis min mins minute
    minutes hour hours day days b kb mb gb tb kib mib gib k g ki mi gi byte bytes
""")

CALENDAR = word_set("mon tue wed thu fri sat sun jan feb mar apr may jun jul aug sep oct nov dec")

SOURCE_SUFFIXES = word_set("""
    py pyi js mjs cjs jsx ts tsx mts vue svelte go rs c h cc cpp cxx hpp java kt kts scala rb php
    cs fs swift sh bash sql pl pm lua ex exs erl hs dart zig tf r o css scss
""")
DATA_SUFFIXES = word_set("""
    json yml yaml toml ini cfg conf xml txt md csv lock db sqlite sqlite3 env html so pem sock
""")
