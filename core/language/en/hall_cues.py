"""Wording that points to a hall."""

from likeness.core.base.halls import Hall

# Cues by weight, parted by commas; "a/b c" stands for "a c" and "b c". An earlier hall wins a tie.
CUES: dict[Hall, dict[int, str]] = {
    "discoveries": {
        4: """i/i've/have/i'd/soon/now learned/learnt/realised/realized/noticed/concluded, i realise/realize,
            taught/teaches/shown me, showed/reminds me that/how/to, grew/am/was convinced,
            made me realise/realize/think/see/reflect, i decide/tend/conclude,
            my rule/method/approach/theory/trick/philosophy/strategy/maxim/opinion/reasoning, used to think,
            trick/lesson/secret/key is, it a rule, i've/have found that, i find that/it, i now think, i work/think best,
            rule of thumb, changed my mind, dawned on me, convinced me that, my habit/practice, in my experience,
            i judge, pros and cons, since/always observed/found""",
        2: """i/i've/have decided/chose/reckon/suspect/judged/considered/resolved, i think/figured, helps me,
            decision, decisions, a/the/life/valuable lesson, life lessons, realise, realize, realizing, realising,
            mistake, mistakes, whenever i, when i'm, i always/usually, that's why, turns out, perspective, method,
            i try to, i remind/tell myself, way i see, it's all about, best way to, keeps me focused/going/grounded""",
        1: """because, therefore, learn, learning, learned, understand, habit, opinion, means, if i, figure,
            reason, advice""",
    },
    "preferences": {
        4: """i love/hate/prefer/enjoy/adore/dislike/detest/loathe/value/cherish/admire/refuse/like/despise,
            i believe in/that/everyone/people/we/it's, never doubted, utmost/great importance,
            i really/just/also/absolutely/still/do/don't love/like/enjoy/hate/believe, favourite, favorite, fave, fav,
            can't/cannot stand/bear, would/i'd rather, important/matters/everything/lot/much/special to me,
            passionate about, my passion/passions/goal/dream/priority/principles, i care, keen on,
            big/huge/a fan of, am/was/i'm/very/grew fond of,
            i won't ever, comes first, always loved/liked/hated/wanted, i'm into, obsessed with,
            i loved/hated/disliked/preferred/valued,
            virtue, virtues, integrity, honesty, sincerity, humility, frugality, generosity, fairness, conscience""",
        3: "i liked/enjoyed, i always say, makes/brings me, i want, i'd/would love/like",
        2: "i never/believe/wish/hope, matters, important, essential, principle, passion, dream",
        1: "grateful, love, hate, joy, happiness, should, ought, worth, kindness, believe, truth, duty",
    },
    "facts": {
        5: "was born, i grew up, i work at/as/for/in, i live in/at/with/on/near, i studied, my name is, i'm/am from",
        4: """i work/live/teach/study/own/speak/run/collect/sing/play, i've/have lived/worked, i lived/worked,
            years old, i'm/am a/an, allergic, intolerant, was a kid/child/boy/girl/teenager, was young/little,
            my childhood/hometown/degree/profession/trade, growing up, is called/named, home country""",
        3: "i have a/an/two/three, i've got a/two, i've had, i've been, i used to, ever since",
        2: """my mother/father/mum/mom/dad/parents/sister/brother/wife/husband/partner/son/daughter/kids/children,
            my grandma/grandpa/grandmother/grandfather/uncle/aunt/cousin/family/dog/cat/boss/manager/team/colleague,
            my job/work/career/business/company/house/flat/apartment/school, university, college""",
    },
    "events": {
        4: """yesterday, last week/month/year/night/weekend/summer/winter/spring/autumn/fall, this morning,
            last monday/tuesday/wednesday/thursday/friday/saturday/sunday/fri, days/weeks/months/week/month ago,
            i/we moved/started/joined/quit/adopted/married/graduated/won/bought/finished/resigned/arrived/opened,
            got married/engaged/promoted/fired/accepted/hired, got the job, lost my, passed away, the other day""",
        3: """i/we went/got/had/took/made/met/saw/visited/attended/left/returned/began/tried/signed/came/did/ran,
            just got/finished/started/had/went/did/took/came/made, recently, next week/month/year, guess what, died,
            i/we sailed/landed/lost/received/wrote/built/sold/travelled/traveled/organized/organised/hosted, i start""",
        2: "ago, today, tomorrow, tonight, finally, happened, wedding, funeral, trip, this week/weekend, lately",
    },
}
