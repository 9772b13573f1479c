"""This module defines the parts of speech as bits, so that a rule can test for several at once."""

NOUN, PLURAL, NAME, PRONOUN, POSSESSIVE, DETERMINER, NUMBER, ADJECTIVE, ADVERB = (1 << n for n in range(9))
PREPOSITION, TO, PARTICLE, CONJUNCTION, INTERJECTION, WH, OTHER = (1 << n for n in range(9, 16))
MODAL, TENSED, BASE, GERUND, PARTICIPLE = (1 << n for n in range(16, 21))
COMMA, STOP, QUESTION, COLON, DASH, HYPHEN, OPEN, CLOSE, QUOTE = (1 << n for n in range(21, 30))
EDGE = 1 << 30  # the position before the first token, or after the last

NOMINAL = NOUN | PLURAL | NAME
NOUN_PHRASE = NOMINAL | PRONOUN | POSSESSIVE | DETERMINER | NUMBER | ADJECTIVE  # what may start one
FINITE = MODAL | TENSED
VERB = FINITE | BASE | GERUND | PARTICIPLE
PUNCTUATION = COMMA | STOP | QUESTION | COLON | DASH | HYPHEN | OPEN | CLOSE | QUOTE
FINAL = STOP | QUESTION | EDGE
BREAK = FINAL | COMMA | COLON | DASH | OPEN | CLOSE

# Each entry has our name (stored by `parse`), then Penn and universal tags. Punctuation is tagged by its form.
NAMES = {
    NOUN: "noun NN FW ADD",
    PLURAL: "plural NNS",
    NAME: "name NNP NNPS PROPN",
    PRONOUN: "pronoun PRP EX PRON",
    POSSESSIVE: "possessive PRP$ POS",
    DETERMINER: "determiner DT PDT DET",
    NUMBER: "number CD $ # NUM",
    ADJECTIVE: "adjective JJ JJR JJS AFX ADJ",
    ADVERB: "adverb RB RBR RBS ADV",
    PREPOSITION: "preposition IN ADP SCONJ",
    TO: "to",
    PARTICLE: "particle RP PART",
    CONJUNCTION: "conjunction CC CCONJ",
    INTERJECTION: "interjection UH INTJ",
    WH: "wh WDT WP WP$ WRB",
    OTHER: "other",
    MODAL: "modal MD",
    TENSED: "tensed VBD VBP VBZ AUX AUXD AUXP AUXZ VERB",
    BASE: "base VB",
    GERUND: "gerund VBG AUXG",
    PARTICIPLE: "participle VBN AUXN",
}
