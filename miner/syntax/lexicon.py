"""This module holds the rules' word lists. They list word forms, so that they work before a sentence is tagged."""

import re

from miner.syntax.codes import words
from miner.syntax.verbs import inflected

WH_FORMS = "why how what which who whom whose when where"
WH_WORDS = words(WH_FORMS)
FUSED_ENDINGS = ("s", "d", "ll", "re", "ve")  # Tokenizers split these off a WH-word, even without an apostrophe.
# This matches in lower-case text.
WH_WORD = re.compile(rf"(?<![a-z])(?:{WH_FORMS.replace(' ', '|')})(?=(?:{'|'.join(FUSED_ENDINGS)})?(?![a-z]))")
BROKEN_OFF = "---"  # A reader ends an utterance so where the corpus says that it is unfinished.

# These predicates embed a question. The strong ones can hardly do anything else with a WH-phrase.
_STRONG_VERBS = inflected(
    "know wonder remember recall recollect forget specify care matter understand figure decide determine guess "
    "imagine fathom comprehend ascertain pinpoint speculate elaborate inquire enquire ponder explain clarify "
)
_WEAK_VERBS = inflected(
    "say tell ask see show find learn hear think reveal disclose divulge indicate identify predict forecast foresee "
    "estimate calculate quantify gauge judge assess measure describe detail discuss state report confirm announce "
    "discover establish investigate examine explore study check verify prove demonstrate illustrate teach remind "
    "inform advise realize realise appreciate grasp notice note recognize recognise consider debate argue agree "
    "disagree question demand answer mention suggest hint articulate define outline spell anticipate suspect sense "
    "choose depend comment worry mind work sort point pin nail puzzle discern deduce conclude analyze analyse "
    "research name stipulate designate dictate count tally track trace diagnose decipher uncover justify add share "
    "admit acknowledge confess conceive picture envision contemplate muse dispute differ negotiate settle resolve"
)
_CERTAINTY_WORDS = "unclear clear sure unsure certain uncertain unknown known obvious evident apparent mystery secret "
_NOUNS_AND_ADJECTIVES = _CERTAINTY_WORDS + (
    "curious aware unaware specific vague undecided unspecified irrelevant idea ideas clue clues notion inkling "
    "reason reasons explanation explanations indication indications sign word theory theories issue puzzled baffled "
    "mystified confused loss details information knowledge understanding decision consensus agreement example examples "
    "inquiries enquiries"
)
STRONG_EMBEDDERS = words(f"{_STRONG_VERBS} {_NOUNS_AND_ADJECTIVES}")
EMBEDDERS = words(f"{_STRONG_VERBS} {_WEAK_VERBS} {_NOUNS_AND_ADJECTIVES}")
UNSETTLED = words(_CERTAINTY_WORDS + "guess question debatable undecided undetermined irrelevant seen matter matters")
KNOWING = words(inflected("know care"))
DITRANSITIVES = words(inflected("tell ask show teach remind inform advise"))
TAKES_ON = words(  # "speculate *on* who"
    inflected("speculate elaborate comment agree disagree depend decide differ settle argue debate puzzle")
    + " clear unclear sure word details information decision consensus agreement vague specific theory theories "
    "idea ideas"
)
NEEDS_NO_PREPOSITION = words(  # In "I don't *know* about what", the preposition is the remnant's.
    inflected("know remember recall forget say specify tell understand guess imagine see discover establish")
)
REPORTING = words(
    inflected(
        "say tell add ask explain note recall report write insist argue suggest predict acknowledge admit concede "
        "declare announce state warn claim contend observe reply respond continue joke complain maintain assert"
    )
)
BELIEVING = words(
    inflected("think believe know suppose guess agree realize suspect indicate confirm show") + " sure clear"
)

NEGATION = words("not n't nt never no nobody none neither nor nothing cannot dunno idk hardly scarcely without")
REFUSING = words(inflected("decline refuse fail neglect") + " unable unwilling impossible")  # "*declined* to say why"
SUBORDINATORS = words(
    "because although though while whereas since until till unless if when whenever once as after before except despite"
)
SWIPED_FORMS = "for with to from by about of at in on against into under"
SWIPED = words(SWIPED_FORMS)  # "who *with*"
PIED_PIPED = words(  # "*with* whom"
    "by for with to from at in on of about under against into over since until through till after before between among "
    "toward towards like upon around during within without via onto off behind beyond across"
)
PRECISION = words("just exactly precisely specifically roughly approximately")
# These may follow a WH-word without being its noun or starting its clause.
TAILS = words(
    "not else so yet now then again though tho anymore either too exactly precisely specifically particularly really "
    "offhand right anyway already myself himself herself themselves first later soon next today here ever besides "
    "up ahead sir please directly better"
)
OPENERS = words(
    "and but so or yet then well oh ah okay ok yes yeah no now still hey um uh really anyway sorry lol omg "
    "er erm ooh mm hmm wait ugh wow aw haha lmao"
)
# In chat, these end an utterance as a stop would.
CHAT_ENDINGS = words("lol lmao haha hahaha tbh imo pls plz btw smh tho ffs")
VOCATIVES = words("hon honey dear darling sweetie sweetheart babe dude mate bro hun sir madam ma'am mom mum dad")
INVERTED_VERBS = words("do does did is are was were am 's 'd 're 'm have has had goes")
LINKING = words("is was 's are were remains remained seems seemed will would may might has had does did")

LOCATIVE_PREPOSITIONS = words(
    "in at on near inside outside under beneath below above behind beside between across along around among within "
    "throughout into onto toward towards atop aboard beyond somewhere elsewhere someplace abroad overseas"
)
TIME_FORMS = (
    "today tomorrow yesterday tonight soon later earlier eventually someday sometime recently shortly ago future "
    "monday tuesday wednesday thursday friday saturday sunday january february april june july august september "
    "october november december spring summer autumn winter morning afternoon evening night weekend season "
    "minute minutes hour hours day days week weeks month months year years decade decades century"
)
TIME_WORDS = words(TIME_FORMS)
WEAK_DETERMINERS = words("a an some many much few several another any one certain")
INDEFINITE_PRONOUNS = words("someone somebody something anyone anybody anything one some several many others")
AMOUNTS = words(
    "contribution contributions payment payments charge charges loss losses profit profits fee fees cost costs stake "
    "damage damages savings cut cuts raise discount investment difference impact effect progress weight"
)
