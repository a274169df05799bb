"""Words that say little of what a question is about, however rare they are in a store."""

from legendary_engine.base.word_sets import word_set

STOP_WORDS = word_set("""
    a about across after again against all along also am among an and any anyone anything are aren
    as at be because been before being between both but by can cannot could couldn d did didn do
    does doesn doing don done during each for from get gets got had has hasn have haven having he
    her here him his how i if in into is isn it its just ll m many may me might more most much must
    my no nor not of on once only onto or other our ours please re s same shall she should shouldn
    so some something such t than that the their them then there these they this those through to
    too until upon us ve very via was wasn we were what when where whether which while who whom
    whose why will with within without won would you your
""")
"""Words of grammar, which a query leaves out."""

VAGUE_WORDS = word_set("""
    able actually ago allow almost already although always another anymore appear approach around
    ask avoid aware away back bad become behind best better big bug careful case cause caveat
    certain change choice choose chose chosen codebase come concern consider context convention
    correct correctly current currently deal decide decision detail different down earlier easy
    either else enough even ever every everything exactly example explain far few find first fix
    found general give go going good gotcha guideline handle happen help however idea important info
    information instead issue keep kind knew know known large larger largest last later latest learn
    learned learnt least less lesson let like little long longer look lot made make matter maybe
    mean need never new next note nothing now off often old one out over own past pitfall possible
    prefer previous previously prior problem project proper properly put question quite rather
    really reason recommend regarding related relevant repo right rule said say see seem several
    show since small sometimes still stuff suppose sure take tell thing think though time today
    touch tried try under up use used usually want way well work worse wrong yet
""")
"""Words that frame a question. They add a little to a score, and a memory may lack them all."""

UNLISTED_STOP_WORDS = {
    "ar": "لماذا يتم يجب",
    "bg": "защо",
    "cs": "lze nelze nesmí nikdy",
    "da": "altid uden",
    "de": "niemals",
    "el": "γιατί πάντα",
    "fi": "pitää saa",
    "fr": "faut jamais",
    "he": "אסור אפשר האם צריך",
    "hi": "कब कहाँ कैसे क्या क्यों चाहिए जाता जाती जाते",
    "it": "devono possono vanno vengono viene",
    "no": "aldri alltid",
    "pl": "należy zostaje",
    "ro": "trebuie",
    "ru": "должен должна должны является",
    "tr": "asla",
    "uk": "або вже куди має можна навіщо ніколи після потрібно скільки треба хто чому щоб якщо",
}
"""The question words and auxiliaries that the library's list for each language lacks."""

UNSPACED_STOP_WORDS = word_set("""
    为什么 為什麼 什么 什麼 怎么 怎麼 如何 我们 我們 的 了 吗 嗎 呢 是 不能 不要 没有 沒有 可以
    왜 어떻게 습니다 습니까 합니다 합니까 됩니다 됩니까 는다 나요 하지 되지 않
    ทําไม อย่างไร อะไร ไม่ ได้ การ ความ ที่ ของ และ เป็น ต้อง
""")
"""Chinese, Korean and Thai grammar. These are cut out of longer runs, so few are safe."""
