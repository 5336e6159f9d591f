"""Seeded facts and statements that every contender gets alike. The wording is model-written."""

import random
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

SERVER = 900_000_000_000_000_001

_FIRST_USER = 300_000_000_000_000_000
_SPANS = Path(__file__).parent.parent / "training" / "spans"


class Topic(NamedTuple):
    wordings: list[str]
    values: list[str]
    question: str
    corrects: bool
    """Whether another value replaces the first."""

    def say(self, rng):
        return rng.choice(self.wordings).format(rng.choice(self.values))


def _topic(wordings, values, question="", *, corrects=False):
    return Topic(wordings.split("|"), values.split(","), question, corrects)


_CITIES = "Berlin,Porto,Osaka,Toronto,Lagos,Melbourne,Krakow,Austin,Lyon,Seoul,Dublin,Lima,Nairobi,Oslo,Pune,Leeds"
_NAMES = "Sam,Alex,Robin,Kai,Noor,Jules,Mika,Remy,Ash,Toni,Wren,Ezra,Luca,Indy,Sasha,Quinn"
_PETS = "Biscuit,Mochi,Pixel,Waffles,Nori,Ziggy,Pepper,Juno,Tofu,Clover,Bean,Olive"

_ENGLISH = [
    _topic("Call me {}|My name is {}|please call me {}", _NAMES, "What should you call me?", corrects=True),
    _topic("I live in {}|i live in {} these days|I'm based in {}", _CITIES, "Which city is my home?", corrects=True),
    _topic("I'm {} years old|I am {} years old", "19,22,24,27,29,31,34,38,41,46,53", "How old am I?", corrects=True),
    _topic(
        "I work as a {}|My job is {}",
        "teacher,welder,barista,translator,florist,data analyst,bus driver,carpenter,librarian,game tester",
        "What do I do for a living?",
        corrects=True,
    ),
    _topic("I prefer {} answers|Keep your replies {}", "short,detailed", "How long should a reply be?", corrects=True),
    _topic("My cat is called {}|I have a cat named {}", _PETS, "Do I have any pets?", corrects=True),
    _topic("My favourite colour is {}", "teal,orange,dark green,purple,yellow", "Which color is best?", corrects=True),
    _topic("My sister lives in {}", _CITIES, "Where is my family?", corrects=True),
    _topic("My birthday is on {}", "3 March,19 July,28 October,9 January,14 May", "When was I born?", corrects=True),
    _topic(
        "I love {}|I really like {} lol|I could eat {} every day",
        "ramen,tacos,dumplings,pierogi,sushi,falafel,pad thai,lasagne,biryani,pancakes",
        "What should I have for dinner?",
    ),
    _topic(
        "I can't stand {}|I hate {}",
        "horror films,romantic comedies,musicals,war movies,westerns,disaster movies",
        "What kind of film should we avoid?",
    ),
    _topic(
        "I've been playing {} for years|I play {} most evenings, usually with friends from this server",
        "Minecraft,Valorant,Stardew Valley,Elden Ring,Factorio,Terraria,Overwatch,Hollow Knight",
        "Which video games am I into?",
    ),
    _topic("I'm learning {}|I've been studying {} since last spring", "Spanish,Korean,German,Italian,Welsh,Finnish",
           "Which language am I studying?"),
    _topic("I go {} every weekend|I took up {} last year 🙂", "hiking,swimming,bouldering,cycling,rowing,skating",
           "How do I get exercise?"),
    _topic("I listen to a lot of {}|{} is always on while I work", "jazz,techno,K-pop,bluegrass,metal,reggae",
           "Recommend some music"),
    _topic("I play the {} in a small band|I practise the {} after work", "cello,drums,bass,flute,piano,trumpet",
           "Which instrument can I play?"),
    _topic("I mostly write {} code|My side project is in {}", "Python,Rust,TypeScript,Haskell,Kotlin",
           "What do I program in?"),
    _topic("I drive an old {}|My car is a {}", "Volvo,Toyota,Fiat,Subaru,Honda", "What vehicle do I own?"),
    _topic("I want to visit {} some day|I'm planning a trip to {} next summer", "Iceland,Peru,Vietnam,Morocco,Nepal",
           "Where should I go on holiday?"),
    _topic("I'm reading {} at the moment|I reread {} every winter", "Dune,Emma,The Hobbit,Moby-Dick,Middlemarch",
           "Suggest a book"),
    _topic("I drink {} every morning", "green tea,espresso,cocoa,orange juice,chai", "Which beverage wakes me up?"),
    _topic("I grow {} on my balcony", "tomatoes,basil,chillies,strawberries,tulips", "Any gardening tips for me?"),
    _topic("I collect {}", "stamps,vinyl records,fountain pens,fossils,postcards", "What is in my collection?"),
    _topic("I studied {} at university", "geology,history,physics,architecture,linguistics", "What is my degree in?"),
]  # fmt: skip

_CHINESE = [
    _topic("我住在{}|我現在住在{}", "台北,高雄,台中,上海,成都", corrects=True),
    _topic("請叫我{}", "小明,阿凱,小魚,米米", corrects=True),
    _topic("我今年{}歲", "21,26,33,40", corrects=True),
    _topic("我喜歡{}|我很愛{}", "爬山,攝影,下棋,做菜,看動畫"),
    _topic("我討厭{}", "香菜,下雨天,塞車,早起"),
    _topic("我每個週末都去{}", "游泳,打籃球,逛夜市,圖書館"),
]
_JAPANESE = [
    _topic("{}に住んでいます", "東京,大阪,札幌,福岡,京都", corrects=True),
    _topic("{}と呼んでください", "ゆう,ハル,そら,みお", corrects=True),
    _topic("私は{}歳です", "20,25,32,44", corrects=True),
    _topic("{}が好きです|{}が大好き", "釣り,写真,将棋,カラオケ,温泉"),
    _topic("{}が苦手です", "納豆,早起き,満員電車,虫"),
    _topic("毎週末{}に行きます", "ジム,図書館,映画館,公園"),
]

_ACTS = "I once built|I would like to draw|I am writing a story about|I took a photo of|I keep dreaming about"
_SORTS = "wooden,tiny,ancient,striped,frozen,silver,noisy,crooked,floating,painted,hidden,giant,rusty,folding,glass"
_THINGS = "bridge,kite,lighthouse,robot,windmill,canoe,treehouse,clock,tram,greenhouse,telescope,maze,fountain,sledge"
_ODDMENTS = [
    f"{act} the {sort} {thing}" for act, sort, thing in product(_ACTS.split("|"), _SORTS.split(","), _THINGS.split(","))
]


def user_id(person):
    return _FIRST_USER + person * 7919


def distinct_profiles(size):
    return 1000 if size <= len(_ENGLISH) else 1


@cache
def _profile(number, size):
    """`(topic, text)` pairs, none of which contradicts another. One person in five also writes Chinese or Japanese."""
    rng = random.Random(number)
    topics = _ENGLISH if number % 5 else (_JAPANESE if number % 10 else _CHINESE) + _ENGLISH[3:]
    chosen = rng.sample(topics, min(size, len(topics)))
    oddments = rng.sample(_ODDMENTS, size - len(chosen))
    return [(topic, topic.say(rng)) for topic in chosen] + [(None, text) for text in oddments]


def facts_of(person, size):
    return [text for _, text in _profile(person % distinct_profiles(size), size)]


def statement_for(person, size, rng):
    """Of ten statements, seven are new, two are on a topic that has one answer, and one is an exact repeat."""
    held, draw = _profile(person % distinct_profiles(size), size), rng.random()
    correctable = [topic for topic, _ in held if topic and topic.corrects]
    if draw < 0.1:
        return rng.choice(held)[1]
    if draw < 0.3 and correctable:
        return rng.choice(correctable).say(rng)
    return rng.choice(_chat_statements())


@cache
def _chat_statements():
    """Lasting facts as people type them. Sentences from patterns would cost the rules a third as much."""
    lines = [line for path in sorted(_SPANS.glob("en-*.txt")) for line in path.read_text("utf-8").splitlines()]
    return [line.partition(" | ")[2] for line in lines if line.startswith(("Ln ", "Lp ", "Lb "))]


def question_for(person, size, rng):
    """A question, and the one fact that answers it."""
    topic, text = rng.choice(
        [(t, text) for t, text in _profile(person % distinct_profiles(size), size) if t and t.question]
    )
    return topic.question, text
