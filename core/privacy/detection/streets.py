"""How a street and a house number are written, language by language."""

from likeness.core.privacy.detection.ordinary import SMALL_WORDS
from likeness.core.privacy.detection.patterns import Pattern, either, vocabulary

HOUSE = r"\d{1,5}(?:[a-z]|~?(?:bis|ter)|~[a-f](?=,))?(?:[/-]\d{1,4}[a-z]?){0,2}(?![\w%]|[:.,]\d)"
NAME = r"(?:[^\W\d_][\w'-]{0,29}+\.?|\d{1,3}(?:st|nd|rd|th))"
START = r"(?<![\w'$€£%/.-])(?<!\d:)"

CLEAR_TYPES = vocabulary(
    "street st road rd avenue ave boulevard blvd lane ln crescent cres terrace str parkway pkwy mews"
)
OTHER_TYPES = vocabulary("""
    drive dr close court ct place pl way square sq gardens grove highway hwy circle cir row walk hill park parade trail
    loop quay wharf alley plaza pike rise view green heights ridge crossing vale gate broadway esplanade marg nagar tce
    av
""")
NUMBER_NAME_TYPE = Pattern(rf"""
    {START} (?= (?P<all> {HOUSE} ,?~ (?P<name>(?:{NAME}~){{1,4}}?)
    (?P<type>{either(" ".join(sorted(CLEAR_TYPES | OTHER_TYPES)))}) (?![\w'-]) ) )
""")
JOINED_TYPE = either("""
    stra(?:ß|ss)e str\\.? gasse weg platz allee damm ufer chaussee steig pfad graben straat laan gracht plein kade
    singel dijk gatan vägen gränd vej gade veien vegen gata katu kuja braut stræti vegur
""")
SEPARATE_TYPE = either(r"""
    stra(?:ß|ss)e str\. utca útja út u\. tér körút sokak sok\. sk\. caddesi cad\. gate gata vei väg terrasse tee iela
    (?<=er~)(?:weg|platz|allee|ring|damm|ufer|gasse|chaussee)
""")
NAME_TYPE_NUMBER = Pattern(rf"""
    (?<![\w'-]) (?P<name>
        (?:(?:alte|neue|obere|untere|große|kleine)r?~)?
        [^\W\d_][\w-]{{1,36}}? (?: {JOINED_TYPE} | (?P<doubtful>ring|tie|markt|hof|berg|gate|vei) )
        | [^\W\d_][\w-]{{2,29}}+ ~ {SEPARATE_TYPE}
    ) ~? (?:nr\.?~?|no[.:]~?)? {HOUSE}
""")
CLEAR_PREFIX = either(r"""
    rue boulevard bd blvd impasse allée chemin quai avenue av avda avenida calle c/ carrer paseo carretera carrera rua
    travessa gran(?=~vía) (?:stra(?:ß|ss)e|platz|allee)(?=~der~) alameda praça viale piazza piazzale vicolo ul ulica
    ruelle sentier faubourg fbg passeig plaça rambla avinguda travesía glorieta pza plza p\.zz?a p\.le v\.le c\.so
    lungomare contrada bulevardul calea náměstí nám (?:r|str|al|os|pl)(?=\.)
    ulice aleja strada trg jalan jl ул улица проспект οδός λεωφόρος
""")
DOUBTFUL_PREFIX = either(
    "via place route cours plaza corso largo camino ronda estrada passage am an~der auf~dem unter~den im"
)
ALSO_PLAIN_WORDS = vocabulary("avenue boulevard av bd carrera chemin ul str nam")
GERMAN_PREPOSITIONS = ("am", "an der", "auf dem", "unter den", "im")
PREFIX = rf"""
    (?P<prefix> (?P<clear>{CLEAR_PREFIX}) | {DOUBTFUL_PREFIX} ) (?:\.~?|~|(?<=/))
    (?P<particle> (?:de~la|des|du|de|del|della|delle|degli|dei|di|d[ao]s?|aux?|la|le|der)~ (?:\d\d?\.?~)? )?
"""
NUMBER_TYPE_NAME = Pattern(rf"{START} (?P<all> {HOUSE} ,?~ {PREFIX} (?P<name>(?:\d\d?~)?{NAME}) )")
TYPE_NAME_NUMBER = Pattern(rf"""
    (?<![\w'-]) (?= (?P<all> {PREFIX} (?P<name> (?:\d{{1,3}}~)?(?:{NAME},?~){{1,5}}? | \d{{1,3}}[a-z]?~(?=\#|no) )
    (?:(?:no|n°|nr|num|número|д|\#)\.?~?)? {HOUSE} ) )
""")
WITHOUT_TYPE = Pattern(rf"""
    {START} (?= (?P<all> (?P<first> {HOUSE},?~(?:\d{{1,5}}~)? )? (?P<name> {NAME} (?:~{NAME}){{0,3}}? )
    (?: ,?~(?P<last>{HOUSE}) | (?(first)(?!~[^\W\d])|(?!)) ) ) )
""")
BOX = either(r"""
    p\.?~?o\.?~?box post~?box postfach postbus boîte~postale apartado(?:~de~correos)? caixa~postal casella~postale
""")
FIXED_FORMS = Pattern(rf"""
    \b (?:
        {BOX}~?\d{{1,6}} | \d{{1,4}}~broadway(?!~(?:show|musical|play|ticket|theat))
        | (?: (?:psc|unit|cmr)~\d{{1,5}},?~box~\d{{1,5}} | (?:usns|uss|usnv|uscgc)~\w{{2,30}} )
            [,\s]{{1,3}} [adf]po,?~a[aep]~\d{{5}}
    ) \b
""")
EAST_ASIAN = Pattern(r"""
    (?:〒~?\d{3}-\d{4}~?)? (?![是在到住址])[\u4e00-\u9fff]{2,3}[省市都府県道] [\u4e00-\u9fff]{1,20}+ ~? \d{1,5} (?:
        (?:-\d{1,4}){1,3}
        | ~?(?=[号號弄丁番])
            (?: ~?(?:丁目|番地?|[号號弄]楼?|[栋幢楼室层]|单元) (?:~?\d{1,5}(?:-\d{1,4}){0,2})? ){1,5}
    )
    | (?:[\uac00-\ud7af]{1,8}[시도구군]~){1,3} [\uac00-\ud7af]{1,10}[로길]~\d{1,4}(?:-\d{1,3})?
""")
UNIT_WORD = either("""
    level lvl
    apt apartment appt suite ste unit flat floor fl building bldg block wohnung whg appartement bât bâtiment étage piso
    puerta depto dpto apto кв
""")
UNIT = rf"""(?:
    {UNIT_WORD} \.?~?\#? (?: \d{{1,5}}[a-z]? | (?<=[~\#])[a-z]\d{{0,3}} ) | \#~?\d{{1,5}}[a-z]?
    | (?:\d\d?(?:st|nd|rd|th|e|ème|\.)|ground|top|first|second|third|fourth|fifth) ~? (?:floor|étage|og|stock)
    | \d\d?\.?[o°]~?(?:[a-d]|izq\w{{0,6}}|dcha|derecha)?
) (?![\w'])"""
BRITISH_POSTCODE = r"[a-pr-uwyz][a-hk-y]?\d[a-z\d]?~?\d[abd-hjlnp-uw-z]{2}"
CANADIAN_POSTCODE = r"[abceghj-npr-tvxy]\d[a-z]~?\d[a-z]\d"
POSTCODE = rf"""(?:
    {BRITISH_POSTCODE} | {CANADIAN_POSTCODE} | [a-z]\d\d~(?=[a-z]{{0,3}}\d)[a-z\d]{{4}} | \d{{4}}~?(?-i:[A-Z]{{2}})
    | \d{{5}}-\d{{3,4}} | \d{{4}}-\d{{3}}
    | \d\d-\d{{3}} | \d{{3}}~\d\d(?!~\d) | (?:[a-z]{{1,2}}-)?\d{{4,6}}
) (?![\w%]|[-.:,/~]\d)"""
STATES = either("""
    AL AK AZ AR CA CO CT DE DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK OR PA
    RI SC SD TN TX UT VT VA WA WV WI WY
""")

NOT_STREETS = vocabulary("""
    room gate platform terminal page chapter section version level season episode number no line route bus flight table
    seat unit suite apt apartment flat floor block step part item week day box size windows iphone port top figure
    unterweg vorweg hinweg rückweg umweg heimweg parkplatz sitzplatz stellplatz arbeitsplatz speicherplatz tennisplatz
""")
# Words that join the parts of a name, as in "rue de la Paix".
PARTICLES = vocabulary(
    "de la le les du des del dei della di da do dos das el los las van von der den am an im upon on na y"
)
# Numbers and months make street names in Romance languages, and some English words are names there: "rue du Four".
NAMES_ABROAD = vocabulary("""
    sur one four five long point points big last min mile miles pm mal ans years mai mayo marzo abril junio julio agosto
    janvier février avril juin juillet août septembre octobre novembre décembre enero febrero
""")
# Words that show a number to be a count, as in "10 miles down the road".
NOT_NAMES = (SMALL_WORDS - PARTICLES - {"a", "o"}) | vocabulary("""
    on in an mile miles km k kms block blocks minute minutes min mins hour hours hr hrs day days week weeks month months
    year years yr time times people cars kids metres meters feet ft yards steps lanes wheel speed point points pm am
    wrong right same other whole busy quiet desde hasta entre depuis
    one two three four five big small different good bad long short more less every another next last first
    gb tb mb hard flash usb near along across past around per away ago later games mal euro euros uhr ans años veces
    january february march april june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec januar februar märz juni juli oktober dezember janvier février
    avril juin juillet août septembre octobre novembre décembre enero febrero marzo abril junio julio agosto
    montag dienstag mittwoch donnerstag freitag samstag sonntag
    monday tuesday wednesday thursday friday saturday sunday today tomorrow tonight
""")
