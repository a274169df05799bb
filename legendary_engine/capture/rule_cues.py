"""Passes over the prompts that cannot state a rule, so that a hook need not load `re` for them.

Each pattern of `rule_phrases` that makes a sentence a rule needs one of the cues here.
"""

_CUES = tuple(
    cue.replace("_", " ")
    for cue in """
    always never prefer remember don't dont do_not stop_ avoid _rule policy house_style convention
    now_on here_on _forward future next_time whenever wherever every each_ anytime any_time
    where_possible where_we_can where_you_can help_it in_general after_any before_any
    before_committing before_pushing before_creating before_opening before_making before_you
    when_creating when_opening when_making when_you you_notice you_find you_see you_touch
    you_write you_add this_repo our_repo whole_repo this_project our_project whole_project
    this_code our_code whole_code we_only we_generally we_usually we_normally we_typically
    we_use we_follow
    siempre sempre nunca ahora agora d'ora usamos usiamo _mai_ partir_de jamais toujours
    ab_jetzt ab_sofort nun_an _wir_ immer _nie voortaan altijd nooit teraz zawsze nigdy
    bundan her_zaman asla
    """.split()  # noqa: SIM905
)
_CHOOSING = (" use ", " using ", " run ")
_REJECTING = (" not ", " instead ", " rather ", " over ")
_MAX_UNFENCED_CHARS = 1_200
_PUNCTUATION = str.maketrans(dict.fromkeys('\n\t,.;:!()"`-', " ") | {"’": "'", "*": ""})


def may_state_a_rule(prompt: str) -> bool:
    if len(prompt) > _MAX_UNFENCED_CHARS and "```" not in prompt:
        return False
    if prompt.endswith("?") and "\n" not in prompt and not any(m in prompt for m in (". ", "! ")):
        return False
    text = f" {prompt.lower().translate(_PUNCTUATION)} "
    has = text.__contains__
    is_choice = any(map(has, _CHOOSING)) and any(map(has, _REJECTING))
    return is_choice or any(map(has, _CUES)) or any(c.isalpha() for c in set(text) if c > "\x7f")
