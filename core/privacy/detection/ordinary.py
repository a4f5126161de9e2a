"""Words and strings that stand where a password could, and are not one."""

from likeness.core.language.words import STOP_WORDS
from likeness.core.privacy.detection.patterns import Pattern, vocabulary

SMALL_WORDS = STOP_WORDS | vocabulary("""
    im ive dont cant wont isnt doesnt didnt thats whats u ur pls plz please
    der die das den dem des ein eine einen einem und oder aber nicht kein keine zu zum zur auf im am an in bei mit von
    vom für ist sind war ich du er sie es wir ihr mein meine dein deine sein mir dir mich dich noch schon auch sehr so
    wie was le la les un une du de et ou mais ne pas sur dans pour avec est sont je tu il elle nous vous mon ma mes ton
    ta son sa ce c'est que qui trop très au aux en à
    el los las una y o pero no del al para por con es son está yo mi su muy lo se
    di che non per um uma não com het een niet van op
""")

# What people say about a password, or in place of giving one.
ORDINARY = SMALL_WORDS | vocabulary("""
    wrong right correct incorrect invalid valid weak strong long short longer shorter stronger weaker easy easier hard
    harder simple complex tricky bad good great fine ok okay safe unsafe secure insecure secret private public
    different new old blank empty gone lost stolen broken dead down off slow fast free open shit crap rubbish awful
    terrible horrible stupid silly dumb weird funny hilarious ridiculous insane crazy annoying obvious useless
    impossible necessary unnecessary mandatory optional important essential unique random temporary case sensitive
    case-sensitive lowercase uppercase caps default unknown unchanged hidden written forgotten forgot forget reset set
    sent known taken given shown kept stuck done ready due visible available unavailable missing enough
    something anything nothing everything somewhere nowhere whatever whichever one none null nil true false undefined
    string str text required still always never already also maybe perhaps apparently probably definitely almost
    today tomorrow yesterday tonight later soon again now anymore twice inside outside upstairs downstairs below above
    behind underneath attached back next last first mine yours past key king dead history toast garbage trash
    yes yeah yep yup no nope nah sure thanks thank thx ty cheers sorry dunno idk hmm hm hmmm um uh lol lmao haha hahaha
    omg wtf ugh wait hang hold sec second minute moment checking check ask see look try use tell let know think guess
    remember idea clue hi hey hello bye cool nice oops brb why huh nvm nevermind damn oh ah well anyone anybody someone
    work works working need needs want get got go going come coming say says send give change changes help
    password passwords passcode passphrase pass pin code login username user email name birthday manager managers
    policy hint field protected recovery expired expires expiry length strength rules sharing hygiene security
    pathetic classic basic generic tragic lame dull boring ancient massive huge tiny perfect brilliant genius clever
    smart solid decent rubbish bogus unreal absurd nonsense gibberish complete incomplete identical similar personal
    typical normal standard sufficient insufficient present absent active inactive live current clear unclear plain
    plaintext better best worse worst older newer safer simpler brutal awesome useful fun cute hell impossible unset
    numbers letters characters digits words symbols same wifi router fridge
    passwort inaktiv aktiv contraseña
    falsch richtig korrekt ungültig abgelaufen sicher unsicher schwach stark lang kurz neu alt leer weg geheim gleich
    geändert vergessen gesperrt einfach kompliziert egal kaputt erforderlich nötig immer wieder leider jetzt hier da
    ja nein nee danke warte ahnung weiß keins dasselbe gut schlecht langsam bitte
    faux fausse bon bonne mauvais incorrecte invalide expiré changé oublié faible fort court nouveau ancien vide pareil
    même compliqué facile obligatoire requis toujours encore oui merci attends aucune écrit bloqué nul lent ici là
    incorrecta incorrecto correcta errónea inválida caducada débil fuerte larga corta nueva vieja vacía igual misma
    fácil difícil segura insegura secreta obligatoria sí gracias espera vale mala buena lenta aquí esta demasiado
    sbagliata scaduta errada fout verkeerd verlopen неверный неправильный
""")

STAND_IN = Pattern(r"""(?i)
    ^ (?: [$%][{(] | \$[A-Z_]{3,40}$ | %\w{1,40}%$ | \{ | <
    | (?:your|my|the|some|insert|enter)[_-] (?:\w{1,20}[_-])?(?:pass|key|token|api|secret)
        | (?:os|self|process|config|settings|request|req|args|env|this|form|user|data)\.[a-z_]
        | (?:pass(?:word|wd)?|pwd?|secret|redacted|changeme|example|placeholder)$ | [a-z_.]{2,40}[(\[](?:["')]|$)
        | [a-z_]{2,30}[._][a-z_.]{2,40}[(\[] | yyyy | mot_de_passe$ )
    | x{5} | \*{3} | •{3} | \.{3} | … | [_-]here$
""")


def is_stand_in(value: str) -> bool:
    """A variable, a call, a row of stars or a "your-key-here"."""
    return STAND_IN.search(value[:128]) is not None
