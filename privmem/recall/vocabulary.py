"""What search knows about particular languages: words that say nothing, irregular forms, and synonyms."""

from functools import cache
from typing import Final

from privmem.folding import stem

# Left out of facts and queries alike.
_EMPTY: Final = "i me my a an the is am are was were be been to of in on at and or for with that as by s m t d ve ll re"

# Kept in a fact, since "Who", "IT" and "Will" can be names, but looked for only when a query has nothing else.
_FAINT: Final = """
    about after again all also any anything anyone because before being both but can could did didn do does doesn doing
    don done during each else ever from had has have having he her here hers herself hey hi him himself his how if into
    isn it its just kind let many might mine more most much must myself no not now off once only other our ours out over
    own please really shall she should so some something such than their theirs them then there these they this those
    through too up us very we what when where whether which while who whom whose why will would you your yours
"""

_FAINT_HAN: Final = "的了是在我你他她它们么什吗呢啊呀吧哪啥谁这那个些有和与就都也还很请问怎样私僕何"
_FAINT_KANA: Final = "です ます ませ せん した して てい でい いる いま すか った ない どこ なに だれ いつ"

_IRREGULAR: Final = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
    child children kid kids, choose chose chosen, come came, draw drew drawn, drink drank drunk, drive drove driven,
    eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown, foot feet,
    forget forgot forgotten, get got gotten, give gave given, go went gone goes, grow grew grown, hear heard, hold held,
    keep kept, know knew known, learn learnt, lose lost, make made, man men, meet met, mouse mice, pay paid,
    person people, ride rode ridden, run ran, say said, see saw seen, sell sold, send sent, sing sang sung, sit sat,
    sleep slept, speak spoke spoken, spend spent, swim swam swum, take took taken, teach taught, tell told,
    think thought, throw threw thrown, tooth teeth, wake woke woken, wear wore worn, wife wives, win won, woman women,
    write wrote written, mother mom mum moms mums, father dad dads, favorite favourite favourites fav fave,
    color colour colours
"""

# What every profile has, and people tell in one word but ask about in another. Spelt as `fold` gives them.
_SYNONYMS: Final = """
    job work occupation profession career, live home reside, birthday born, name nickname call, hobby pastime enjoy,
    school study college university, married wife husband spouse, food eat diet, speak language,
    工作 上班 职业 仕事 勤务, 家乡 老家 故乡 来自 出身 地元, 生日 出生 诞生, 爱好 兴趣 喜欢 趣味, 名字 姓名 昵称 名前,
    年龄 年纪 几岁 多大, 学校 大学 学历 毕业, 电话 手机, 邮箱 邮件, 妈妈 母亲, 爸爸 父亲, 老婆 妻子 太太, 老公 丈夫
"""


class Vocabulary:
    def __init__(self) -> None:
        self.empty = frozenset(_EMPTY.split())
        self.faint = frozenset([*self.empty, *_FAINT.split(), *_FAINT_HAN, *_FAINT_KANA.split()])
        self.base_forms = {form: base for base, *forms in map(str.split, _IRREGULAR.split(",")) for form in forms}
        groups = [stem(group.split()) for group in _SYNONYMS.split(",")]
        self.synonyms = {
            term: [f" {other} " if other.isascii() else other for other in group] for group in groups for term in group
        }


vocabulary = cache(Vocabulary)
