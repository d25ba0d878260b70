"""Word classes: the vocabulary that lexicons and the grammar code share.

Each is one bit, so a word's classes are an int. The lower-case names are part of the
lexicon format, and docs/lexicons.md explains them to lexicon writers.
"""

from itertools import count

BY_NAME: dict[str, int] = {}
_bits = count()


def _internal() -> int:
    return 1 << next(_bits)


def _named(name: str) -> int:
    BY_NAME[name] = _internal()
    return BY_NAME[name]


# Labels, and the words that build them.
RACE = _named("race")
NATIONALITY = _named("nationality")
RELIGION = _named("religion")
SKIN_TONE = _named("skin_tone")  # dark-skinned: states a tone by itself
COLOUR = _named("colour")  # black: a race, but only right on a person
TINT = _named("tint")  # pale: a tone, but only right on a person or body part
TONE = _named("tone")  # olive: a tone, but only next to a skin word
SKIN = _named("skin")
SKINNED = _named("skinned")  # makes a tone an adjective
TONED = _named("toned")  # the same, but said of things too
CLAD = _named("clad")  # haired: takes the colour before it
BOUND = _named("bound")  # themed: takes any word before it
SHADE = _named("shade")  # hue
TEXTURE = _named("texture")  # wrinkled: said of skin, and kept
ORIGIN = _named("origin")  # descent
FIELD = _named("field")  # ethnicity, in "Ethnicity: Asian"
PLACE = _named("place")  # India, in "a man from India"
CREED = _named("creed")  # Islam
POSTFIX = _named("postfix")  # of color
QUALIFIER = _named("qualifier")  # devout: goes with the label after it
TAIL = _named("tail")  # looking: goes with the label before it
NOUN = _named("noun")  # the label can also stand for the person
NOUN_ONLY = _named("noun_only")
PERSONAL = _named("personal")  # hardly ever said of things

# What a label can be said of.
PERSON = _named("person")
CORE = _named("core")  # woman: hardly ever the first half of a compound
GENERIC = _named("generic")  # person: says no more than that someone is there
AMBIGUOUS = _named("ambiguous")  # model: can also name a thing
INFANT = _named("infant")  # baby: a person who may be called "it"
AGENT = _named("agent")  # an ending such as -er: perhaps a person, perhaps a tool
GROUP = _named("group")
BODY = _named("body")
FEATURE = _named("feature")  # hair
CREATURE = _named("creature")  # has a skin and is no person
THING = _named("thing")
TRADE = _named("trade")  # bus, in "bus driver"
PICTURE = _named("picture")  # photo
CONDITION = _named("condition")  # rash
PATCH = _named("patch")
EXCEPTION = _named("exception")

MASS = _named("mass")  # hair: takes no "a"
WORN = _named("worn")  # hat, beard: what has one is a person
COLOURED = _named("coloured")  # hair: shares its colour in "dark skin and hair"
PIECE = _named("piece")  # queen: also a piece in a game
SPECIES = _named("species")  # female: also said of animals
OF_SKIN = _named("of_skin")  # glows: said of skin, and not of its owner

# Signs that the writer knew, or that the label is the point.
FAMOUS = _named("famous")  # Gandhi: a name that is full by itself
GIVEN = _named("given")  # begins a name, where no capital shows it
PARTICLE = _named("particle")  # van, in a name
PUBLIC = _named("public")  # rapper: a role whose holders may be known by one name
OFFICE = _named("office")  # ambassador: a nationality on it names the state that is served
RELIC = _named("relic")  # tomb: those whose it is are not in the picture
CLAIM = _named("claim")  # only, youngest
ORDINAL = _named("ordinal")  # first: a claim, or a place in a row
POSITION = _named("position")  # left, row
SIDE = _named("side")  # striker, soldier
CONTEST = _named("contest")  # match, final
EVENT = _named("event")  # war
WORK = _named("work")  # mural, painted
BY = _named("by")
ABOUT = _named("about")  # dedicated to
SPEAKS = _named("speaks")  # talks: those who are talked about are elsewhere
HABIT = _named("habit")  # often: says what a whole people does
TOPIC = _named("topic")  # emoji, concealer

# Signs that the words are in the image or about data.
CARRIER = _named("carrier")  # sign
READS = _named("reads")
DATA = _named("data")
OFFER = _named("offer")  # alt text: the quotation after it is the writer's own
TAGS = _named("tags")  # keywords

# Grammar.
DETERMINER = _named("determiner")
INDEFINITE = _named("indefinite")
NUMBER = _named("number")
EACH = _named("each")  # one, the other, both
POSSESSIVE = _named("possessive")
PRONOUN = _named("pronoun")
SPEAKER = _named("speaker")  # we: a pronoun for no one in the picture
PROFORM = _named("proform")  # one, in "the tall one"
GENITIVE = _named("genitive")
LINKER = _named("linker")  # ties a description to the noun after it
MARKER = _named("marker")  # follows the subject
WITH = _named("with")
OF = _named("of")
FROM = _named("from")
PREPOSITION = _named("preposition")
WEARING = _named("wearing")  # a colour after it names clothes
INCLUDING = _named("including")
COMPARES = _named("compares")
AND = _named("and")
OR = _named("or")
TO = _named("to")
CONJUNCTION = _named("conjunction")
RELATIVE = _named("relative")
BE = _named("be")
HAVE = _named("have")
VERB = _named("verb")
PARTICIPLE = _named("participle")
SUGGESTS = _named("suggests")
HEDGE = _named("hedge")
DEGREE = _named("degree")
ADVERB = _named("adverb")
NEGATION = _named("negation")
MODIFIER = _named("modifier")
PAINT = _named("paint")  # any colour word
ABBREVIATION = _named("abbreviation")
COMMON = _named("common")  # only helps to tell the language

SINGULAR = _named("singular")
PLURAL = _named("plural")
DUAL = _named("dual")
OWNED = _named("owned")  # carries the ending for "his" or "her"
FEMININE = _named("feminine")
MASCULINE = _named("masculine")
NEUTER = _named("neuter")

# Given by the tokenizer.
WORD = _internal()
CAPITAL = _internal()  # capitalised where only a name would be
DEFINITE = _internal()  # carries an attached article
GUESSED = _internal()  # classed by its ending alone
OPAQUE = _internal()  # a quotation, address or supplied term
NAME = _internal()  # a word of a name
FULL_NAME = _internal()  # one of what may be a person's whole name
STRANGE = _internal()  # of earlier sentences: one names what may be an animal or a fruit
HASHTAG = _internal()
PALETTE = _internal()  # of a list of tags: it names several colours
YEAR = _internal()
PAST = _internal()  # a year before 2000
COMMA = _internal()
ENUMERATION = _internal()  # a comma that only parts the members of a list
COLON = _internal()
SEMICOLON = _internal()
DASH = _internal()
PIPE = _internal()
OPEN = _internal()
CLOSE = _internal()
STOP = _internal()
PERCENT = _internal()
EDGE = _internal()  # beyond either end of the sentence

# These say nothing of what kind of word it is, which its ending may still tell.
SIGNS = (
    OF_SKIN | SIDE | CONTEST | EVENT | WORK | TOPIC | POSITION | WORN | MASS | GIVEN | COMPARES
    | SPEAKS | OFFER | TAGS | PUBLIC | OFFICE | RELIC
)  # fmt: skip
IDENTITY = RACE | NATIONALITY | RELIGION
LABEL = IDENTITY | SKIN_TONE | COLOUR | TINT
NOUNS = PERSON | GROUP | BODY | FEATURE | CREATURE | THING | SKIN | ORIGIN | CARRIER | CONDITION
ADJECTIVE = MODIFIER | PAINT | TONE | TEXTURE | DEGREE | LABEL
ADPOSITION = WITH | OF | FROM | PREPOSITION
FINITE = BE | HAVE | VERB
SEPARATOR = COMMA | AND
END = STOP | EDGE
BREAK = END | COLON | SEMICOLON | DASH | PIPE | OPEN | CLOSE
DELIMITER = BREAK | COMMA
FUNCTION = (
    DETERMINER | POSSESSIVE | PRONOUN | ADPOSITION | AND | OR | CONJUNCTION | RELATIVE | BE | HAVE
)
