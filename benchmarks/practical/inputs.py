"""Makers of random inputs that look like people's data. A maker is a function of no arguments."""

from datetime import date, timedelta
from decimal import Decimal
from random import Random

chance = Random()

NAMES = [
    "Ann",
    "Bo",
    "Carla",
    "Dmitri",
    "Eve",
    "Farid",
    "Gus",
    "Hana",
    "Ivo",
    "Jun",
    "Kemi",
    "Lars",
    "Mia",
    "Noor",
    "Otto",
    "Pia",
    "Rosa",
]
WORDS = [
    "apple",
    "banana",
    "fig",
    "grape",
    "kiwi",
    "lemon",
    "mango",
    "melon",
    "nectarine",
    "olive",
    "peach",
    "pear",
    "plum",
    "quince",
    "strawberry",
    "tangerine",
    "watermelon",
    "date",
]
TAGS = ["red", "blue", "green", "sale", "new"]


def between(low, high):
    return lambda: chance.randint(low, high)


def amount(low, high):
    return lambda: round(chance.uniform(low, high), 2)


def one_of(*values):
    return lambda: chance.choice(values)


def either(*makers):
    return lambda: chance.choice(makers)()


def around(make, *bounds):
    """People show the numbers on either side of a bound."""
    return either(make, one_of(*bounds, *(each - 1 for each in bounds)))


def some(make, least=1, most=5):
    return lambda: [make() for _ in range(chance.randint(least, most))]


def distinct(values, least=1, most=5):
    return lambda: chance.sample(values, chance.randint(least, most))


def made(function, *makers):
    return lambda: function(*(make() for make in makers))


def together(*makers):
    return made(lambda *values: values, *makers)


def record(**makers):
    return lambda: {key: make() for key, make in makers.items()}


def named(make, least=1, most=4, keys=NAMES):
    return lambda: [(key, make()) for key in distinct(keys, least, most)()]


def by_name(make, least=1, most=4, keys=NAMES):
    return made(dict, named(make, least, most, keys))


def optional(make):
    return either(one_of(None), make, make)


name, word, tag, flag = one_of(*NAMES), one_of(*WORDS), one_of(*TAGS), one_of(True, False)
age, score, qty, degrees = between(5, 40), between(20, 100), between(1, 12), between(-15, 38)
price = amount(1, 120)
money = made(lambda cents: Decimal(cents).scaleb(-2), between(100, 12_000))
day = made(lambda days: date(2022, 1, 1) + timedelta(days), between(0, 1400))
iso, written = made(str, day), made("{:%d/%m/%Y}".format, day)
sentence = made(" ".join, some(word, 2, 5))
full_name = made(lambda first, last: f"{first} {last.title()}", name, word)
file = made("{}.{}".format, word, one_of("txt", "csv", "png", "pdf"))
path = made(lambda folders, last: "/".join(["", *folders, last]), some(word, 1, 3), file)
email = made("{}@{}".format, made(str.lower, name), one_of("acme.com", "mail.org", "uni.edu"))
log = made("{} {}".format, one_of("INFO", "WARN", "ERROR"), sentence)
version = made("{}.{}.{}".format, qty, qty, qty)
region = one_of("north", "south", "east")
sale, point = together(region, between(1, 90)), together(between(-9, 9), between(-9, 9))
span = made(lambda ends: tuple(sorted(ends)), distinct(range(30), 2, 2))
grid = either(some(some(qty, 2, 2), 1, 3), some(some(qty, 3, 3), 1, 3))
person = record(name=name, age=age, city=one_of("Oslo", "Lima", "Pune"))
item = record(sku=word, qty=qty, price=between(2, 90))
task = record(title=word, done=flag, hours=qty)
order = record(id=between(100, 999), items=some(item, 1, 3))
post = record(title=word, tags=distinct(TAGS, 1, 3))
