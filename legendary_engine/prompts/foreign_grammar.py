"""The commonest words of grammar in other languages, less those that mean something in English.

Search has fuller lists, from a library that takes longer to import than a whole hook call may.
"""

from legendary_engine.base.word_sets import word_set

FOREIGN_GRAMMAR = word_set(
    """
    أن أو إذا إلى التي الذي بعد عن عند على في قبل كيف لا لم لماذا ما متى مع من هذا هذه هل
        يتم يجب
    ale ani aby bez být jak jako je jsou kde kdy když musí na ne nebo nejsou nelze není
        nikdy od po pouze pro proč před při se sa sú vždy za ze že
    af aldri aldrig alltid altid att av blir bliver det efter eller en er etter ett fra
        från för før hur hvis hvordan hvorfor ikke inte kan med må måste när når och og om
        på ska skal som til uden utan uten varför ved vid är
    aber als auch auf aus bei beim das dass darf dem den der des dies diese ein eine einem
        einen einer es für hat ich im immer ist kann kein keine mit muss müssen nach nicht
        nie noch nur oder ohne sich sind soll um und vom von vor wann warum weil welche
        wenn werden wie wir wird wo wurde zu zum zur
    αν από για γιατί δεν είναι θα και με μετά μην μια να οι όταν ποτέ πρέπει πριν πώς σε
        στη στην στο τα τη την της τις το τον του των
    al ao após as antes como cómo cuando cuándo da das de debe deben deve devem do dos
        donde dónde el em está están estão foi hay la las lo los na nas não nos nunca para
        pero por porque puede pode qual quando que qué se sem sempre ser siempre sin sobre
        son são um uma un una
    aina ei eivät ennen että ja jos jälkeen koskaan kun miksi mikä miten mutta ole ovat
        pitää saa tai voi
    après au aux avant avec ce ces cette dans doit du elle est et faut il jamais le les
        lors mais ne nous ou où par pas peut pour pourquoi qu quand qui sans si sont sur
        toujours une
    אבל או אחרי איך אין אם את גם הוא היא זה יש כי כל לא למה לפני מה עם על צריך של
    और कब का की कि किया के कैसे को क्या क्यों चाहिए जाता जाती जाते था नहीं पर बाद में यह
        से है हैं हो होता
    az egy előtt ha hogy hogyan kell lehet mindig miért nem soha után vagy és
    adalah akan atau bagaimana bisa dan dapat dari dengan harus ini itu jangan jika karena
        ke mengapa pada saat sebelum selalu setelah tidak untuk yang
    alla che con dal dalla dei della delle devono di dopo gli mai nel nella non perché
        prima può senza sono vengono viene
    altijd bij dat deze dit een geen het hoe maar met moet naar niet nooit op te uit van
        voor waarom worden wordt zijn
    być czy dla dlaczego gdy jest jeśli kiedy lub można musi nie nigdy oraz przed przez
        przy się są tylko zawsze
    care cu cum când din după este fără niciodată nu pe pentru sau sunt să trebuie în și
    або без бути быть всегда від для до его если же за завжди зачем из или как когда коли
        ли можна можно на над надо не нельзя нет но нужно ніколи никогда от перед по под
        после почему при про після та так только треба це чи чому что чтобы що щоб это як
        якщо із
    ama asla bir bu daha değil gibi için ile kez mı nasıl neden sonra ve veya önce
    """.casefold()
)
"""Each language, or group of kindred ones, starts a line."""
