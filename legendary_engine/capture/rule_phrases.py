"""The phrases by which people lay down a rule, as patterns over lower-case text."""

from legendary_engine.base.word_sets import word_set


def _any(words: str) -> str:
    """Join words into a pattern. `_` stands for a space."""
    return "(?:" + "|".join(words.split()).replace("_", " ") + ")"


_DONT = _any("don'?t do_not never stop avoid")
_MODAL = _any("should(?:n'?t|_not)? must(?:n'?t|_not)? need_to have_to want_to")
_HABIT = _any("""
    use run keep write commit push ask follow prefer name format lint rebase squash treat wrap
    throw mock amend force pin store reply answer respond
""")
_ACT = _any("""
    add put make check create call update include test build install import read open branch merge
    mention tell fix leave start work do be go return log document verify ensure remove delete edit
    modify touch change skip pass set place
""")
_VERB = f"(?:{_HABIT}|{_ACT})"
_TOOL = _any("""
    npm npx pnpm yarn bun bunx deno node pip3? uv uvx poetry pipenv conda python3? pytest unittest
    jest vitest mocha make just task mise cargo gradlew? maven mvnw? docker podman eslint biome
    prettier ruff black flake8 mypy pyright tsc gh curl wget rg ripgrep grep sed brew rebase merge
    tabs spaces
""")
_ROUTINE = _any("commits? push(?:es)? prs? pull_requests? merges? releases? branch(?:es)?")
_FILLER = _any("""
    oh ok okay no nope yes yeah yep hey hmm+ well wait also and but so btw fyi note important
    please pls just actually again
""")
_MOMENT = _any(r"""
    for_now right_now yet today this_time at_the_moment for_the_moment temporarily
    (?:this|the_current)_(?:task|pr|branch|session|ticket|issue|change|one|case|plan)
    never_?mind maybe i_wonder i_guess should_have_(?:been|\w+e[dn])
""")

FILLERS = rf"(?:{_FILLER}\b[ ,:!.-]+)*"
"""Words that only lead up to a sentence."""
QUESTION = r"[?？吗嗎]\W*$|^(?:why|how|what|q:|question)\b"
FOR_THE_MOMENT = rf"\b{_MOMENT}\b|https?://|#\d|\.\w+:\d|\blines? \d"
POINTING = r"\b(?:this|these|those|it|them|that(?= *$| one))\b(?! (?:repo|project|code))"
"""A word that points at something in the conversation, which a later reader cannot see."""

FROM_NOW_ON = (
    r"\b(?:from now on|from here on|going forward|moving forward|as a (?:general )?rule"
    r"|for future reference)\b|^\W*(?:in (?:the )?future|next time)\b"
    rf"|\b(?:before|when|whenever) (?:creating|opening|making|you \w+) an? {_ROUTINE}\b"
)
EVERYWHERE = (
    r"\b(?:in|for|across|throughout) (?:this|our|the whole) (?:repo\w*|project|code ?base)\b"
    r"|\b(?:wherever|whenever|where) (?:possible|(?:we|you) can)\b|\bif (?:we|you) can help it"
    r"|\bany [\w ]{3,30} you (?:notice|find|see|touch|write|add)\b"
    r"|^(?:whenever|every time|each time|any ?time) you\b|\bin general\b|\bby convention\b"
    rf"|\b(?:each|every) {_ROUTINE}\b|\bbefore (?:committing|pushing|(?:each|every|any) \w+)\b"
    r"|\bafter (?:each|every|any) (?:change|edit)|\bwe(?:'re| are)? us\w+ .*\beverywhere\b"
)
HABIT = (
    r"(?:^|(?<=now on )|(?<=forward )|(?<=future )|(?<=time )|(?<=repo )|(?<=project ))"
    rf"(?:please |let's |always |only )*(?:{_HABIT}|{_DONT}|remember|make sure)\b"
    rf"|\b(?:we|you|there) (?:also )?{_MODAL}\b|\bwe (?:{_HABIT}|don'?t|do not)\b"
)
"""Directs how work is done, where "create" or "fix" might only ask for a piece of it."""
DIRECTIVE = rf"{HABIT}|(?:^|now on |forward |future |time )(?:please )?{_ACT}\b|\bi want you to\b"
RULE_OPENING = (
    rf"(?:(?:make sure|be sure|remember) (?:to |you |we )|(?:we|you) (?:{_MODAL} )?|let's )?"
    rf"(?:always|never) (?:ever |need to )?{_VERB} \S"
    r"|prefer \S|remember(?: that| also)? (?:we|you|to always)\b"
    rf"|we (?:(?:only|generally|usually|normally|typically) (?:{_HABIT}|do)"
    r"|(?:don'?t |do not )?(?:use|prefer|follow)) (?!the |a |an )\S"
    r"|(?:our|the) (?:convention|rule|policy|house style)s? (?:here )?(?:is|are)\b"
    rf"|{_DONT} (?:ever \w+|amend|force.?push|(?:push|commit)\w* (?:directly|to ma)"
    rf"|(?:us|runn?)(?:e|ing)? `?(?:{_TOOL}\b|--)|(?:us|add|writ|mock|commit|edit)(?:e|ing)? \w+s\b"
    r"|run(?:ning)? (?:\w+ ){1,4}(?:tests|suite)\b)"
)
"""A clause that begins so is a rule, with no more said about when it holds."""
CHOICE_OF_TOOL = (
    rf"\b(?:use|using|run|prefer) `?{_TOOL}\b[^,.]{{0,30}},? (?:and )?"
    rf"(?:not|never|instead of|rather than|over) `?{_TOOL}\b"
)
REASON = r"(?:because|since|so|it|they|that|too|otherwise)\b"
SEQUEL = rf"(?:{REASON}|use|instead)\b[^?]*$"
"""A sentence that goes with the rule before it: its reason, or what to do in its place."""

# "Always" and "never" also open bug reports, so they count only beside a verb that directs.
_WITH_SPACES = _any(r"""
    a_partir_de_(?:ahora|agora) de_ahora_en_adelante de_agora_em_diante d'ora_in_(?:poi|avanti)
    (?:siempre|sempre|nunca|jamás)_(?:uses?|usar|utilices|utilize|hagas|faça|ejecutes|rode)
    (?:^|(?<=,_))(?:usa|use|utiliza|ejecuta|haz|escribe|esegui|scrivi|usamos)_(?:siempre|sempre)
    (?:en_este|neste|in_questo)_(?:pro\w+to|repo\w*),?_(?:no_|não_|non_)?(?:usamos|usiamo)
    non_(?:usare|fare)_mai
    ^(?:désormais|dorénavant|à_l'avenir|à_partir_de_maintenant) ne_jamais_\w+(?:er|re|ir)
    (?:utilisez?|lancez?|fais|faites|écris|faut)_(?:toujours|jamais)
    ab_(?:jetzt|sofort) von_nun_an wir_(?:verwenden|nutzen|benutzen)_(?:hier|immer|nur|keine?)
    (?:bitte|verwende|benutze|nutze|mach|schreibe?|führe)_(?:immer|nie|niemals)
    voortaan gebruik_(?:altijd|nooit) od_teraz (?:zawsze|nigdy_nie)_\w+[aeu]j
    bundan_sonra (?:her_zaman|asla)_.*\b(?:kullan|kullanma|çalıştır|yapma)
    впредь отныне на_будущее (?:всегда|завжди|никогда_не|ніколи_не)_\w+(?:[аеуя]й|йте|ши)
""")
_WITHOUT_SPACES = _any(r"""
    (?:以后|以後|今后|从现在起|从现在开始).{0,12}(?:都|请|不要|别|必须|要用)
    永远不要 永遠不要 一律 始终使用 统一使用 这个项目.{0,4}(?:使用|不用)
    (?:今後は|これからは|次回から|常に|必ず|絶対に).*(?:ください|こと|ないで|して|使って)[。！]?$
    (?:앞으로는?|항상|절대)_.*(?:세요|줘|해라|말_것|하지_?마)[.!]?$
""")
IN_OTHER_LANGUAGES = rf"\b{_WITH_SPACES}\b|{_WITHOUT_SPACES}"

NEGATIONS = word_set("""
    not never don't dont no stop avoid instead rather over shouldn't mustn't nunca jamais nie nicht
    не 不 别
""")
EMPTY_WORDS = word_set("""
    a an the and or but so to of in on for with at from than we you i our your this here is are be
    do should must need want let's please pls oh ok okay yes also just always ever only now going
    forward future next time remember make sure use using prefer run repo project codebase
""")
